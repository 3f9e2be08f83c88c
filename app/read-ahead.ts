import { preload } from "react-dom";
import { urlOf, type InputOf } from "@/lib/api/client";
import type { Endpoint } from "@/lib/api/endpoint";

/** Has the browser ask for a page's data while its scripts load. The input must be the one that the page gives. */
export function readAhead<E extends Endpoint>(endpoint: E, input: InputOf<E>): void {
  preload(urlOf(endpoint, input), { as: "fetch", crossOrigin: "anonymous" });
}
