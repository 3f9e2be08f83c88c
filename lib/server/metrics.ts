import { once } from "es-toolkit";
import type { MiddlewareHandler } from "hono";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Endpoint } from "@/lib/api/endpoint";
import type { Context } from "@/lib/context";
import { waitingWork } from "@/lib/jobs/drain";

const registry = new Registry();
const watchProcess = once(() => collectDefaultMetrics({ register: registry }));

const requestSeconds = new Histogram({
  name: "botsheriff_request_seconds",
  help: "Time to answer an API request",
  labelNames: ["method", "route", "status"],
  buckets: [0.01, 0.03, 0.1, 0.3, 1, 3],
  registers: [registry],
});

function gauge(name: string, help: string, label: string): (values: [string, number][]) => void {
  const metric = new Gauge({ name: `botsheriff_${name}`, help, labelNames: [label], registers: [registry] });
  return (values) => {
    metric.reset();
    for (const [labelValue, value] of values) metric.labels(labelValue).set(value);
  };
}

const setSyncedAt = gauge("source_synced_timestamp_seconds", "When a source was last read without error", "source");
const setFailing = gauge("source_failing", "1 if the source's last sync failed", "source");
const setWaiting = gauge("job_keys_due", "Sources, branches or other keys that a job has work for", "job_name");

export function timeRequest({ method, path }: Endpoint): MiddlewareHandler {
  return async (c, next) => {
    const stop = requestSeconds.startTimer({ method, route: path });
    await next();
    stop({ status: c.res.status });
  };
}

/** The gauges come from the database, so any one server reports on all workers. */
export async function metricsResponse(context: Context): Promise<Response> {
  watchProcess();
  const sources = await context.db.source.findMany({ select: { name: true, syncedAt: true, error: true } });
  setSyncedAt(sources.map(({ name, syncedAt }) => [name, (syncedAt?.getTime() ?? 0) / 1000]));
  setFailing(sources.map(({ name, error }) => [name, error ? 1 : 0]));
  setWaiting((await waitingWork(context)).map(({ job, keys }) => [job, keys.length]));
  return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
}
