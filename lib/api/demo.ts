import { z } from "zod";
import { endpoint } from "./endpoint";
import { noInput } from "./fields";

export const getDemo = endpoint({
  method: "GET",
  path: "/demo",
  summary: "Whether this server shows the demo's recorded data",
  role: "reader",
  input: noInput,
  output: z.object({ isDemo: z.boolean() }),
});

export const openDemo = endpoint({
  method: "POST",
  path: "/demo",
  summary: "Start the demo beside this server, on data of its own. Answers once it is ready, after some seconds",
  role: "admin",
  input: noInput,
  output: z.object({ url: z.string() }),
});
