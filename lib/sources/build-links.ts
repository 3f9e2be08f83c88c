import { unescape } from "node:querystring";
import { uniqBy } from "es-toolkit";
import { readPage } from "./jenkins/address";
import { jobPath } from "./jenkins/rest";

export const MAX_LINKS = 10;

/** Today's pages, those of Buildbot 0.8, and the API. */
const BUILDBOT_BUILD = /^(.*?)\/(?:#\/?|api\/v2\/)?builders\/([^/]+)\/builds\/(\d{1,9})(?:[/?#]|$)/;

export interface BuildAddress {
  builder: { externalId: string } | { name: string };
  number: number;
}

const pathOf = ({ pathname, hash }: URL): string => pathname.replace(/\/?$/, hash ? "/" : "") + hash;

/** The links in a text that lead to a build of some Buildbot master or Jenkins server. */
export function buildLinksIn(text: string): URL[] {
  const urls = (text.match(/https?:\/\/[^\s<>"'`()[\]]{1,2000}/g) ?? []).flatMap(
    (link) => URL.parse(link.replace(/[.,;:!]{1,3}$/, "")) ?? [],
  );
  const isBuild = (url: URL): boolean =>
    BUILDBOT_BUILD.test(pathOf(url)) || (readPage(url).names.length > 0 && readPage(url).number !== null);
  return uniqBy(urls.filter(isBuild), ({ href }) => href).slice(0, MAX_LINKS);
}

/** The builders that Buildbot's mails and comments say they are about. */
export function builderNamesIn(text: string): string[] {
  return Array.from(text.matchAll(/failure on builder[\s>]{1,9}`?([\w.+-]*\w)/g), ([, name = ""]) => name);
}

/** Which build a link means, if it is one of this source's. */
export function buildAddress(
  { kind, url: address }: { kind: string; url: string | null },
  link: URL,
): BuildAddress | null {
  const source = URL.parse(address ?? "");
  if (source?.host !== link.host) return null;
  if (kind === "jenkins") {
    const [scope, { root, names, number }] = [readPage(source), readPage(link)];
    const isInside = root === scope.root && scope.names.every((name, index) => names[index] === name);
    return isInside && number !== null
      ? { builder: { externalId: jobPath(names.slice(scope.names.length)) }, number }
      : null;
  }
  const [, root, builder = "", number] = BUILDBOT_BUILD.exec(pathOf(link)) ?? [];
  if (root !== source.pathname.replace(/\/$/, "")) return null;
  return {
    builder: /^\d+$/.test(builder) ? { externalId: builder } : { name: unescape(builder) },
    number: Number(number),
  };
}
