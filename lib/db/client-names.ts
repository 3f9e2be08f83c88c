/** Each `application_name`, by which PostgreSQL's views and the embedded database tell jobs from the rest. */
export const CLIENT_NAMES = { requests: "botsheriff", jobs: "botsheriff jobs" };
