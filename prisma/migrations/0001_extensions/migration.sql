-- Trigram indexes make searching by part of a name or message quick.
CREATE EXTENSION IF NOT EXISTS pg_trgm;
