import { config } from "zod";

// zod would compile its parsers with eval, which the content security policy forbids. This runs before any schema.
config({ jitless: true });
