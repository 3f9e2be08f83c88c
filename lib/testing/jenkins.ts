import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

type Json = Record<string, unknown>;

export interface JenkinsBuild extends Json {
  number: number;
  timestamp: number;
  console?: string;
  testReport?: Json;
}

/** A folder has `jobs`; a job has `builds`, oldest first. */
export interface JenkinsItem {
  name: string;
  jobs?: JenkinsItem[];
  builds?: JenkinsBuild[];
}

interface Field {
  name: string;
  fields: Field[];
  range?: [number, number];
}

/** The `tree` parameter of Jenkins's remote API: `name,list[field,field]{from,to}`, where `to` is exclusive. */
function readTree(tree: string): Field[] {
  const tokens = tree.match(/\w+|\{\d+,\d+\}|[[\]]/g) ?? [];
  function readFields(): Field[] {
    const fields: Field[] = [];
    for (let name = tokens.shift(); name && name !== "]"; name = tokens.shift()) {
      const field: Field = { name, fields: tokens[0] === "[" && tokens.shift() ? readFields() : [] };
      const [, from, to] = /^\{(\d+),(\d+)\}$/.exec(tokens[0] ?? "") ?? [];
      if (to && tokens.shift()) field.range = [Number(from), Number(to)];
      fields.push(field);
    }
    return fields;
  }
  return readFields();
}

/** Only what is asked for is sent; a property that an object lacks is left out without complaint. */
function pruned(value: unknown, fields: Field[]): unknown {
  if (Array.isArray(value)) return value.map((item) => pruned(item, fields));
  if (typeof value !== "object" || value === null) return value;
  const properties = new Map(Object.entries(value));
  const entries = fields.map(({ name, fields: inner, range }) => {
    const property: unknown = properties.get(name);
    return [name, pruned(range && Array.isArray(property) ? property.slice(...range) : property, inner)];
  });
  return Object.fromEntries(entries);
}

function exported({ name, jobs, builds = [] }: JenkinsItem): Json {
  if (jobs) return { name, jobs: jobs.map(exported) };
  const allBuilds = builds.toReversed();
  return { name, buildable: true, lastBuild: allBuilds[0] ?? null, builds: allBuilds.slice(0, 100), allBuilds };
}

function answer(root: JenkinsItem, { pathname, searchParams }: URL): string | undefined {
  const [, jobs = "", number, page] = /^\/jenkins\/((?:job\/[^/]+\/)*)(?:(\d+)\/)?(.*)/.exec(pathname) ?? [];
  let item: JenkinsItem | undefined = root;
  for (const [, name = ""] of jobs.matchAll(/job\/([^/]+)\//g))
    item = item?.jobs?.find((job) => job.name === decodeURIComponent(name));
  const build = item?.builds?.find((each) => String(each.number) === number);
  if (page === "consoleText") return build?.console;
  const objects: Json = {
    "api/json": number ? build : item && exported(item),
    "testReport/api/json": build?.testReport,
  };
  const object = objects[page ?? ""];
  return object ? JSON.stringify(pruned(object, readTree(searchParams.get("tree") ?? ""))) : undefined;
}

/** Serves Jenkins's remote API for these items, under the path /jenkins. */
export async function startJenkins(
  jobs: JenkinsItem[],
): Promise<{ url: string; requests: string[]; close: () => void }> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? "", "http://jenkins.invalid");
    requests.push(url.pathname);
    const body = answer({ name: "", jobs }, url);
    response.writeHead(body === undefined ? 404 : 200).end(body ?? "<html>Not Found</html>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/jenkins`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}
