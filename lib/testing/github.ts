import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { serve, type HttpBindings } from "@hono/node-server";
import { execaSync } from "execa";
import { Hono, type Context } from "hono";

export const GITHUB_REPOSITORY = "example/project";
export const GITHUB_TOKEN = "mock-token";
const SITE = `https://github.com/${GITHUB_REPOSITORY}`;

export interface MockPost {
  kind: "comment" | "issue" | "pull";
  /** The pull request or commit that a comment is on, or the branch that a pull request is from. */
  on?: string;
  number: number;
  title?: string;
  body: string;
  state: "open" | "closed";
  draft?: boolean;
  merged_at?: string;
  created_at: string;
}

/** `lost` and `late` do the work, and then drop the connection or never answer. */
export type Fault = "lost" | "late" | { status: number; message: string; headers?: Record<string, string> };

export interface Exchange {
  method: string;
  url: URL;
  request: unknown;
  status: number;
  response: unknown;
}

export interface MockGitHub {
  url: string;
  posts: MockPost[];
  exchanges: Exchange[];
  /** The next request whose "METHOD /path" matches meets this fault. */
  failOnce: (request: RegExp, fault: Fault) => void;
  close: () => Promise<void>;
}

const refusal = (status: number, message: string, headers?: Record<string, string>): Response =>
  Response.json({ message, status: String(status) }, { status, headers });

function present({ kind, on, number, title, body, state, draft = false, merged_at, created_at }: MockPost): object {
  if (kind === "comment")
    return { id: number, html_url: `${SITE}/issues/${on}#issuecomment-${number}`, body, created_at };
  const shared = { id: number, number, title, body, state, created_at };
  return kind === "issue"
    ? { ...shared, html_url: `${SITE}/issues/${number}` }
    : { ...shared, html_url: `${SITE}/pull/${number}`, draft, merged_at: merged_at ?? null };
}

function postRoutes(posts: MockPost[], hasBranch: (name: string) => boolean): Hono {
  const list = (c: Context, found: MockPost[]): Response => {
    const { page = "1", per_page = "30" } = c.req.query();
    const size = Math.min(Number(per_page), 100);
    return c.json(found.slice((Number(page) - 1) * size, Number(page) * size).map(present));
  };
  const add = async (c: Context, kind: MockPost["kind"], on?: string): Promise<Response> => {
    const { head, ...given } = await c.req.json<Pick<MockPost, "title" | "body" | "draft"> & { head?: string }>();
    const badHead = head !== undefined && (!hasBranch(head) || posts.some((post) => post.on === head));
    if (badHead || given.body.length > 65_536) return refusal(422, "Validation Failed");
    const post = {
      ...given,
      kind,
      on: on ?? head,
      number: 1000 + posts.length,
      state: "open" as const,
      created_at: new Date().toISOString(),
    };
    posts.push(post);
    return c.json(present(post), 201);
  };
  const ofKind = (...kinds: string[]): MockPost[] => posts.filter(({ kind }) => kinds.includes(kind));
  return new Hono()
    .get("/:where/:on/comments", (c) =>
      list(
        c,
        ofKind("comment").filter(({ on }) => on === c.req.param("on")),
      ),
    )
    .post("/:where/:on/comments", (c) => add(c, "comment", c.req.param("on")))
    .get("/issues", (c) => list(c, ofKind("issue").reverse()))
    .post("/issues", (c) => add(c, "issue"))
    .get("/pulls", (c) => list(c, ofKind("pull").reverse()))
    .post("/pulls", (c) => add(c, "pull"))
    .get("/:where/:number{[0-9]+}", (c) => {
      const post = posts.find(({ number }) => number === Number(c.req.param("number")));
      return post ? c.json(present(post)) : refusal(404, "Not Found");
    });
}

type Git = (args: string[], input?: string | Buffer) => string | null;

interface TreeRequest {
  base_tree: string;
  tree: { path: string; mode: string; sha?: string | null; content?: string }[];
}

/** The git data API, on a real repository. */
function gitRoutes(git: Git): Hono {
  const created = (c: Context, sha: string | null): Response =>
    sha ? c.json({ sha }, 201) : refusal(422, "Validation Failed");
  const blob = (content: string | Buffer): string | null => git(["hash-object", "-w", "--stdin"], content);
  return new Hono()
    .get("/compare/:range", (c) => {
      const log = git(["log", "--reverse", "--format=%H%B%x00", c.req.param("range").replace("...", ".."), "--"]);
      if (log === null) return refusal(404, "Not Found");
      const entries = log.split(/\0\n?/).filter(Boolean);
      return c.json({
        commits: entries.map((entry) => ({ sha: entry.slice(0, 40), commit: { message: entry.slice(40) } })),
      });
    })
    .post("/git/blobs", async (c) =>
      created(c, blob(Buffer.from((await c.req.json<{ content: string }>()).content, "base64"))),
    )
    .post("/git/trees", async (c) => {
      const { base_tree, tree } = await c.req.json<TreeRequest>();
      const lines = tree.map(({ path, mode, sha, content = "" }) =>
        sha === null ? `0 ${"0".repeat(40)}\t${path}\0` : `${mode} ${sha ?? blob(content)}\t${path}\0`,
      );
      const staged =
        git(["read-tree", base_tree]) !== null && git(["update-index", "-z", "--index-info"], lines.join("")) !== null;
      return created(c, staged ? git(["write-tree"]) : null);
    })
    .post("/git/commits", async (c) => {
      const { tree, message, parents } = await c.req.json<{ tree: string; message: string; parents: string[] }>();
      return created(c, git(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], message));
    })
    .post("/git/refs", async (c) => {
      const { ref, sha } = await c.req.json<{ ref: string; sha: string }>();
      return git(["update-ref", ref, sha, ""]) === null
        ? refusal(422, "Reference already exists")
        : c.json({ ref }, 201);
    });
}

/** The part of GitHub's REST API that filing uses, on loopback, for the git repository in `dir`. */
export async function startGitHub(dir: string): Promise<MockGitHub> {
  const git: Git = (args, input = "") => {
    const identity = ["-c", "user.name=author-9", "-c", "user.email=author-9@example.com"];
    const gitDir = execaSync("git", ["rev-parse", "--absolute-git-dir"], { cwd: dir }).stdout;
    const env = { GIT_INDEX_FILE: `${gitDir}/mock-index` };
    const { failed, stdout } = execaSync("git", [...identity, ...args], { cwd: dir, input, env, reject: false });
    return failed ? null : stdout;
  };
  const [posts, exchanges, faults]: [MockPost[], Exchange[], { request: RegExp; fault: Fault }[]] = [[], [], []];
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(async (c, next) => {
    const { method, path, url } = c.req;
    const at = faults.findIndex(({ request }) => request.test(`${method} ${path}`));
    const fault = at < 0 ? undefined : faults.splice(at, 1)[0]?.fault;
    if (c.req.header("authorization") !== `token ${GITHUB_TOKEN}`) return refusal(401, "Bad credentials");
    if (typeof fault === "object") return refusal(fault.status, fault.message, fault.headers);
    await next();
    const request: unknown = method === "GET" ? undefined : await c.req.json();
    exchanges.push({ method, url: new URL(url), request, status: c.res.status, response: await c.res.clone().json() });
    if (fault === "lost") c.env.incoming.socket.destroy();
    if (fault === "late") await once(c.env.incoming.socket, "close");
  });
  const hasBranch = (name: string): boolean => git(["rev-parse", "--verify", `refs/heads/${name}`]) !== null;
  app.route(`/repos/${GITHUB_REPOSITORY}`, gitRoutes(git).route("/", postRoutes(posts, hasBranch)));
  app.notFound(() => refusal(404, "Not Found"));

  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false }) as Server;
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    posts,
    exchanges,
    failOnce: (request, fault) => void faults.push({ request, fault }),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
