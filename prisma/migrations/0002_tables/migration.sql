-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "BisectionMode" AS ENUM ('manual', 'local', 'forced');

-- CreateEnum
CREATE TYPE "BisectionState" AS ENUM ('running', 'verified', 'inconclusive', 'cancelled');

-- CreateEnum
CREATE TYPE "ProbeOrigin" AS ENUM ('fleet', 'manual', 'local', 'forced');

-- CreateEnum
CREATE TYPE "ProbeOutcome" AS ENUM ('fail', 'pass', 'skip');

-- CreateEnum
CREATE TYPE "SourceKind" AS ENUM ('buildbot', 'jenkins', 'upload');

-- CreateEnum
CREATE TYPE "BuildResult" AS ENUM ('success', 'warnings', 'failure', 'skipped', 'exception', 'retry', 'cancelled');

-- CreateEnum
CREATE TYPE "BuildState" AS ENUM ('running', 'listed', 'fetched', 'ready');

-- CreateEnum
CREATE TYPE "Placement" AS ENUM ('waiting', 'placed', 'missing');

-- CreateEnum
CREATE TYPE "FilingKind" AS ENUM ('comment', 'issue', 'pull');

-- CreateEnum
CREATE TYPE "FilingState" AS ENUM ('sending', 'filed', 'refused');

-- CreateEnum
CREATE TYPE "Ordering" AS ENUM ('changes', 'git');

-- CreateEnum
CREATE TYPE "LinkKind" AS ENUM ('reverts', 'relands', 'follows');

-- CreateEnum
CREATE TYPE "TriageCause" AS ENUM ('build', 'commits', 'incident', 'rebuild');

-- CreateEnum
CREATE TYPE "Pending" AS ENUM ('added', 'removed');

-- CreateEnum
CREATE TYPE "IncidentTab" AS ENUM ('open', 'flaky', 'infrastructure', 'ended');

-- CreateEnum
CREATE TYPE "IncidentEventKind" AS ENUM ('opened', 'ended');

-- CreateEnum
CREATE TYPE "WebhookFormat" AS ENUM ('json', 'slack', 'discord');

-- CreateEnum
CREATE TYPE "SearchKind" AS ENUM ('test', 'cause');

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "emailVerified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "organisations" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "token" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "ipAddress" TEXT,
    "userAgent" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "accessToken" TEXT,
    "refreshToken" TEXT,
    "idToken" TEXT,
    "accessTokenExpiresAt" TIMESTAMPTZ(3),
    "refreshTokenExpiresAt" TIMESTAMPTZ(3),
    "scope" TEXT,
    "password" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Verification" (
    "id" TEXT NOT NULL,
    "identifier" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Verification_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Apikey" (
    "id" TEXT NOT NULL,
    "configId" TEXT NOT NULL DEFAULT 'default',
    "name" TEXT,
    "start" TEXT,
    "referenceId" TEXT NOT NULL,
    "prefix" TEXT,
    "key" TEXT NOT NULL,
    "refillInterval" INTEGER,
    "refillAmount" INTEGER,
    "lastRefillAt" TIMESTAMPTZ(3),
    "enabled" BOOLEAN,
    "rateLimitEnabled" BOOLEAN,
    "rateLimitTimeWindow" INTEGER,
    "rateLimitMax" INTEGER,
    "requestCount" INTEGER,
    "remaining" INTEGER,
    "lastRequest" TIMESTAMPTZ(3),
    "expiresAt" TIMESTAMPTZ(3),
    "permissions" TEXT,
    "metadata" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Apikey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Bisection" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "mode" "BisectionMode" NOT NULL,
    "state" "BisectionState" NOT NULL DEFAULT 'running',
    "builderId" INTEGER,
    "plan" JSONB NOT NULL,
    "culprit" TEXT,
    "startedBy" TEXT NOT NULL,
    "budget" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "dueAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Bisection_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Probe" (
    "id" SERIAL NOT NULL,
    "bisectionId" INTEGER NOT NULL,
    "sha" TEXT NOT NULL,
    "origin" "ProbeOrigin" NOT NULL,
    "outcome" "ProbeOutcome",
    "note" TEXT,
    "actor" TEXT,
    "buildId" INTEGER,
    "requestId" INTEGER,
    "afterRequestId" INTEGER,
    "undoneAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Probe_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Source" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "SourceKind" NOT NULL,
    "url" TEXT,
    "repositoryId" INTEGER NOT NULL,
    "branch" TEXT NOT NULL,
    "staging" BOOLEAN NOT NULL DEFAULT false,
    "options" JSONB NOT NULL DEFAULT '{}',
    "cursor" JSONB,
    "progress" DOUBLE PRECISION,
    "nextSyncAt" TIMESTAMPTZ(3),
    "syncedAt" TIMESTAMPTZ(3),
    "error" TEXT,
    "errorCount" INTEGER NOT NULL DEFAULT 0,
    "pausedUntil" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Source_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Builder" (
    "id" SERIAL NOT NULL,
    "sourceId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "externalId" TEXT,
    "tags" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "platform" TEXT,
    "online" BOOLEAN,
    "workers" JSONB NOT NULL DEFAULT '[]',
    "retired" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Builder_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Build" (
    "id" SERIAL NOT NULL,
    "builderId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),
    "externalId" TEXT,
    "url" TEXT,
    "state" "BuildState" NOT NULL,
    "result" "BuildResult",
    "worker" TEXT,
    "forced" BOOLEAN NOT NULL DEFAULT false,
    "backfilled" BOOLEAN NOT NULL DEFAULT false,
    "summary" TEXT NOT NULL DEFAULT '',
    "error" TEXT,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "retryAt" TIMESTAMPTZ(3),
    "properties" JSONB NOT NULL DEFAULT '{}',
    "branchId" INTEGER NOT NULL,
    "revision" TEXT,
    "placement" "Placement" NOT NULL DEFAULT 'waiting',
    "position" INTEGER,

    CONSTRAINT "Build_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Step" (
    "buildId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "result" "BuildResult",
    "ranToEnd" BOOLEAN NOT NULL DEFAULT false,
    "summary" TEXT NOT NULL DEFAULT '',
    "startedAt" TIMESTAMPTZ(3),
    "finishedAt" TIMESTAMPTZ(3),
    "command" JSONB,
    "parent" INTEGER,
    "firstLine" INTEGER,
    "lastLine" INTEGER,

    CONSTRAINT "Step_pkey" PRIMARY KEY ("buildId","number")
);

-- CreateTable
CREATE TABLE "Log" (
    "id" SERIAL NOT NULL,
    "buildId" INTEGER NOT NULL,
    "stepNumber" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "lineCount" INTEGER NOT NULL DEFAULT 0,
    "pruned" BOOLEAN NOT NULL DEFAULT false,
    "parserVersion" INTEGER,
    "capped" JSONB,

    CONSTRAINT "Log_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LogChunk" (
    "logId" INTEGER NOT NULL,
    "firstLine" INTEGER NOT NULL,
    "lineCount" INTEGER NOT NULL,
    "data" BYTEA NOT NULL,

    CONSTRAINT "LogChunk_pkey" PRIMARY KEY ("logId","firstLine")
);

-- CreateTable
CREATE TABLE "Failure" (
    "id" SERIAL NOT NULL,
    "buildId" INTEGER NOT NULL,
    "logId" INTEGER,
    "step" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "stableTest" TEXT,
    "signature" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "blameFrame" TEXT,
    "detail" JSONB NOT NULL,

    CONSTRAINT "Failure_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Change" (
    "sourceId" INTEGER NOT NULL,
    "branchId" INTEGER NOT NULL,
    "revision" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "author" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "files" TEXT[],
    "time" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Change_pkey" PRIMARY KEY ("sourceId","branchId","revision")
);

-- CreateTable
CREATE TABLE "Filing" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "commitId" INTEGER NOT NULL,
    "kind" "FilingKind" NOT NULL,
    "state" "FilingState" NOT NULL DEFAULT 'sending',
    "draft" JSONB NOT NULL,
    "confirmedBy" TEXT NOT NULL,
    "confirmedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "url" TEXT,
    "number" INTEGER,
    "remoteState" TEXT,
    "problem" TEXT,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "nextCheckAt" TIMESTAMPTZ(3),
    "greenAt" TIMESTAMPTZ(3),

    CONSTRAINT "Filing_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Repository" (
    "id" SERIAL NOT NULL,
    "location" TEXT NOT NULL,
    "webUrl" TEXT,
    "github" TEXT,
    "nextFetchAt" TIMESTAMPTZ(3),
    "fetchedAt" TIMESTAMPTZ(3),
    "progress" TEXT,
    "error" TEXT,
    "failedFetches" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Repository_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Branch" (
    "id" SERIAL NOT NULL,
    "repositoryId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "ordering" "Ordering" NOT NULL DEFAULT 'changes',
    "changesSeen" INTEGER NOT NULL DEFAULT 0,
    "linkFrom" INTEGER,
    "linkedFrom" INTEGER,
    "rewritten" BOOLEAN NOT NULL DEFAULT false,
    "version" INTEGER NOT NULL DEFAULT 0,
    "wantedCommit" TEXT,
    "searchedBuild" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Branch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Commit" (
    "id" SERIAL NOT NULL,
    "repositoryId" INTEGER NOT NULL,
    "sha" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "authorName" TEXT NOT NULL,
    "authorEmail" TEXT NOT NULL,
    "time" TIMESTAMPTZ(3) NOT NULL,
    "files" JSONB NOT NULL,
    "hunks" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "patchId" TEXT,
    "fromGit" BOOLEAN NOT NULL DEFAULT true,
    "orphanRevert" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Commit_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CommitName" (
    "name" TEXT NOT NULL,
    "commitId" INTEGER NOT NULL,

    CONSTRAINT "CommitName_pkey" PRIMARY KEY ("name","commitId")
);

-- CreateTable
CREATE TABLE "BranchCommit" (
    "branchId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "commitId" INTEGER NOT NULL,

    CONSTRAINT "BranchCommit_pkey" PRIMARY KEY ("branchId","position")
);

-- CreateTable
CREATE TABLE "CommitLink" (
    "fromId" INTEGER NOT NULL,
    "toId" INTEGER NOT NULL,
    "kind" "LinkKind" NOT NULL,
    "partial" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "CommitLink_pkey" PRIMARY KEY ("fromId","toId","kind")
);

-- CreateTable
CREATE TABLE "TriageTask" (
    "id" SERIAL NOT NULL,
    "branchId" INTEGER NOT NULL,
    "cause" "TriageCause" NOT NULL,
    "buildId" INTEGER,
    "incidentId" INTEGER,
    "position" INTEGER,
    "quiet" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "TriageTask_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TriageState" (
    "branchId" INTEGER NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "busy" BOOLEAN NOT NULL DEFAULT false,
    "rebuilding" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "TriageState_pkey" PRIMARY KEY ("branchId")
);

-- CreateTable
CREATE TABLE "FailureKey" (
    "id" SERIAL NOT NULL,
    "hash" UUID NOT NULL,
    "signature" TEXT NOT NULL,
    "test" TEXT,
    "kind" TEXT NOT NULL,
    "message" TEXT NOT NULL,

    CONSTRAINT "FailureKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Outcome" (
    "buildId" INTEGER NOT NULL,
    "builderId" INTEGER NOT NULL,
    "branchId" INTEGER NOT NULL,
    "position" INTEGER,
    "time" DOUBLE PRECISION NOT NULL,
    "number" INTEGER NOT NULL,
    "worker" TEXT,
    "clean" BOOLEAN NOT NULL,
    "green" BOOLEAN NOT NULL,
    "steps" JSONB NOT NULL,

    CONSTRAINT "Outcome_pkey" PRIMARY KEY ("buildId")
);

-- CreateTable
CREATE TABLE "Breakage" (
    "id" SERIAL NOT NULL,
    "builderId" INTEGER NOT NULL,
    "branchId" INTEGER NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "placed" BOOLEAN NOT NULL,
    "since" DOUBLE PRECISION NOT NULL,
    "until" DOUBLE PRECISION NOT NULL,
    "keyIds" INTEGER[],
    "failedBuildIds" INTEGER[],
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "run" JSONB NOT NULL,
    "pending" "Pending",
    "quiet" BOOLEAN NOT NULL,

    CONSTRAINT "Breakage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Incident" (
    "id" SERIAL NOT NULL,
    "branchId" INTEGER NOT NULL,
    "mergedIntoId" INTEGER,
    "absorbed" BOOLEAN NOT NULL DEFAULT false,
    "frozen" BOOLEAN NOT NULL DEFAULT false,
    "dirty" BOOLEAN NOT NULL DEFAULT false,
    "loud" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "changedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "symptoms" JSONB NOT NULL DEFAULT '[]',
    "hullFrom" INTEGER,
    "hullTo" INTEGER,
    "tab" "IncidentTab",
    "sortKey" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "class" TEXT NOT NULL DEFAULT 'regression',
    "state" TEXT NOT NULL DEFAULT 'failing',
    "status" TEXT NOT NULL DEFAULT '',
    "nextStep" TEXT NOT NULL DEFAULT 'wait',
    "kind" TEXT NOT NULL DEFAULT 'test-failure',
    "message" TEXT NOT NULL DEFAULT '',
    "test" TEXT,
    "blameFrame" TEXT,
    "testCount" INTEGER NOT NULL DEFAULT 0,
    "builderIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "failingBuilderCount" INTEGER NOT NULL DEFAULT 0,
    "passingBuilderIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "rangeFrom" INTEGER,
    "rangeTo" INTEGER,
    "activeTo" INTEGER,
    "suspectSha" TEXT,
    "suspectProbability" DOUBLE PRECISION,
    "suspectAuthor" TEXT,
    "chainSha" TEXT,
    "followUp" BOOLEAN NOT NULL DEFAULT false,
    "endingKind" TEXT,
    "endingSha" TEXT,
    "openedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastSeenAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMPTZ(3),
    "evidenceBuildId" INTEGER,
    "details" JSONB,
    "wakeFrom" INTEGER,
    "wakeBefore" INTEGER,
    "horizon" INTEGER,
    "owner" TEXT,
    "bugUrl" TEXT,
    "snoozedUntil" TIMESTAMPTZ(3),

    CONSTRAINT "Incident_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "IncidentUnit" (
    "unit" TEXT NOT NULL,
    "incidentId" INTEGER NOT NULL,

    CONSTRAINT "IncidentUnit_pkey" PRIMARY KEY ("unit","incidentId")
);

-- CreateTable
CREATE TABLE "IncidentKey" (
    "incidentId" INTEGER NOT NULL,
    "keyId" INTEGER NOT NULL,
    "builderCount" INTEGER NOT NULL,
    "failureCount" INTEGER NOT NULL,
    "failing" BOOLEAN NOT NULL,
    "buildId" INTEGER NOT NULL,

    CONSTRAINT "IncidentKey_pkey" PRIMARY KEY ("incidentId","keyId")
);

-- CreateTable
CREATE TABLE "IncidentBreakage" (
    "incidentId" INTEGER NOT NULL,
    "breakageId" INTEGER NOT NULL,

    CONSTRAINT "IncidentBreakage_pkey" PRIMARY KEY ("incidentId","breakageId")
);

-- CreateTable
CREATE TABLE "Decision" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "input" JSONB NOT NULL,
    "targetId" INTEGER,
    "actor" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "undoneBy" TEXT,
    "undoneAt" TIMESTAMPTZ(3),

    CONSTRAINT "Decision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "IncidentEvent" (
    "id" SERIAL NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "kind" "IncidentEventKind" NOT NULL,
    "quiet" BOOLEAN NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "IncidentEvent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "format" "WebhookFormat" NOT NULL,
    "host" TEXT NOT NULL,
    "linkBase" TEXT NOT NULL,
    "author" TEXT,
    "bot" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "sentAt" TIMESTAMPTZ(3),
    "error" TEXT,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "retryAt" TIMESTAMPTZ(3),

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WebhookAddress" (
    "webhookId" INTEGER NOT NULL,
    "url" TEXT NOT NULL,

    CONSTRAINT "WebhookAddress_pkey" PRIMARY KEY ("webhookId")
);

-- CreateTable
CREATE TABLE "Notice" (
    "webhookId" INTEGER NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "closed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Notice_pkey" PRIMARY KEY ("webhookId","incidentId")
);

-- CreateTable
CREATE TABLE "SearchEntry" (
    "id" SERIAL NOT NULL,
    "kind" "SearchKind" NOT NULL,
    "key" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "SearchEntry_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "Session_token_key" ON "Session"("token");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE INDEX "Account_userId_idx" ON "Account"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Account_providerId_accountId_key" ON "Account"("providerId", "accountId");

-- CreateIndex
CREATE INDEX "Verification_identifier_idx" ON "Verification"("identifier");

-- CreateIndex
CREATE UNIQUE INDEX "Apikey_key_key" ON "Apikey"("key");

-- CreateIndex
CREATE INDEX "Apikey_referenceId_idx" ON "Apikey"("referenceId");

-- CreateIndex
CREATE INDEX "Bisection_incidentId_idx" ON "Bisection"("incidentId");

-- CreateIndex
CREATE INDEX "Bisection_dueAt_idx" ON "Bisection"("dueAt");

-- CreateIndex
CREATE UNIQUE INDEX "Probe_bisectionId_buildId_key" ON "Probe"("bisectionId", "buildId");

-- CreateIndex
CREATE UNIQUE INDEX "Source_name_key" ON "Source"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Builder_sourceId_name_key" ON "Builder"("sourceId", "name");

-- CreateIndex
CREATE INDEX "Build_builderId_branchId_position_idx" ON "Build"("builderId", "branchId", "position");

-- CreateIndex
CREATE INDEX "Build_builderId_branchId_result_position_idx" ON "Build"("builderId", "branchId", "result", "position");

-- CreateIndex
CREATE INDEX "Build_builderId_startedAt_idx" ON "Build"("builderId", "startedAt");

-- CreateIndex
CREATE INDEX "Build_builderId_externalId_idx" ON "Build"("builderId", "externalId");

-- CreateIndex
CREATE INDEX "Build_branchId_position_idx" ON "Build"("branchId", "position");

-- CreateIndex
CREATE INDEX "Build_placement_branchId_idx" ON "Build"("placement", "branchId");

-- CreateIndex
CREATE INDEX "Build_state_builderId_idx" ON "Build"("state", "builderId");

-- CreateIndex
CREATE UNIQUE INDEX "Build_builderId_number_startedAt_key" ON "Build"("builderId", "number", "startedAt");

-- CreateIndex
CREATE INDEX "Log_parserVersion_idx" ON "Log"("parserVersion");

-- CreateIndex
CREATE UNIQUE INDEX "Log_buildId_stepNumber_name_key" ON "Log"("buildId", "stepNumber", "name");

-- CreateIndex
CREATE INDEX "Failure_buildId_id_idx" ON "Failure"("buildId", "id");

-- CreateIndex
CREATE INDEX "Failure_logId_idx" ON "Failure"("logId");

-- CreateIndex
CREATE INDEX "Failure_signature_buildId_idx" ON "Failure"("signature", "buildId");

-- CreateIndex
CREATE INDEX "Failure_stableTest_buildId_idx" ON "Failure"("stableTest", "buildId");

-- CreateIndex
CREATE INDEX "Change_branchId_sequence_idx" ON "Change"("branchId", "sequence");

-- CreateIndex
CREATE INDEX "Filing_incidentId_idx" ON "Filing"("incidentId");

-- CreateIndex
CREATE INDEX "Filing_nextCheckAt_idx" ON "Filing"("nextCheckAt");

-- CreateIndex
CREATE UNIQUE INDEX "Filing_commitId_kind_key" ON "Filing"("commitId", "kind");

-- CreateIndex
CREATE UNIQUE INDEX "Repository_location_key" ON "Repository"("location");

-- CreateIndex
CREATE UNIQUE INDEX "Branch_repositoryId_name_key" ON "Branch"("repositoryId", "name");

-- CreateIndex
CREATE INDEX "Commit_sha_idx" ON "Commit"("sha");

-- CreateIndex
CREATE INDEX "Commit_authorEmail_idx" ON "Commit" USING GIN ("authorEmail" gin_trgm_ops);

-- CreateIndex
CREATE INDEX "Commit_authorName_idx" ON "Commit" USING GIN ("authorName" gin_trgm_ops);

-- CreateIndex
CREATE INDEX "Commit_time_idx" ON "Commit"("time");

-- CreateIndex
CREATE INDEX "Commit_orphanRevert_idx" ON "Commit"("orphanRevert");

-- CreateIndex
CREATE INDEX "Commit_subject_idx" ON "Commit" USING GIN ("subject" gin_trgm_ops);

-- CreateIndex
CREATE UNIQUE INDEX "Commit_repositoryId_sha_key" ON "Commit"("repositoryId", "sha");

-- CreateIndex
CREATE INDEX "CommitName_commitId_idx" ON "CommitName"("commitId");

-- CreateIndex
CREATE UNIQUE INDEX "BranchCommit_commitId_branchId_key" ON "BranchCommit"("commitId", "branchId");

-- CreateIndex
CREATE INDEX "CommitLink_toId_idx" ON "CommitLink"("toId");

-- CreateIndex
CREATE INDEX "CommitLink_kind_fromId_idx" ON "CommitLink"("kind", "fromId");

-- CreateIndex
CREATE INDEX "TriageTask_branchId_id_idx" ON "TriageTask"("branchId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "FailureKey_hash_key" ON "FailureKey"("hash");

-- CreateIndex
CREATE INDEX "FailureKey_signature_idx" ON "FailureKey"("signature");

-- CreateIndex
CREATE INDEX "FailureKey_test_idx" ON "FailureKey"("test");

-- CreateIndex
CREATE INDEX "Outcome_builderId_branchId_green_position_idx" ON "Outcome"("builderId", "branchId", "green", "position");

-- CreateIndex
CREATE INDEX "Outcome_builderId_branchId_green_time_idx" ON "Outcome"("builderId", "branchId", "green", "time");

-- CreateIndex
CREATE INDEX "Breakage_builderId_branchId_placed_until_idx" ON "Breakage"("builderId", "branchId", "placed", "until");

-- CreateIndex
CREATE INDEX "Breakage_builderId_lastSeenAt_idx" ON "Breakage"("builderId", "lastSeenAt");

-- CreateIndex
CREATE INDEX "Breakage_pending_branchId_firstSeenAt_idx" ON "Breakage"("pending", "branchId", "firstSeenAt");

-- CreateIndex
CREATE INDEX "Incident_tab_sortKey_id_idx" ON "Incident"("tab", "sortKey" DESC, "id" DESC);

-- CreateIndex
CREATE INDEX "Incident_mergedIntoId_idx" ON "Incident"("mergedIntoId");

-- CreateIndex
CREATE INDEX "Incident_dirty_branchId_idx" ON "Incident"("dirty", "branchId");

-- CreateIndex
CREATE INDEX "Incident_branchId_hullTo_idx" ON "Incident"("branchId", "hullTo");

-- CreateIndex
CREATE INDEX "Incident_branchId_rangeTo_idx" ON "Incident"("branchId", "rangeTo");

-- CreateIndex
CREATE INDEX "Incident_branchId_activeTo_idx" ON "Incident"("branchId", "activeTo");

-- CreateIndex
CREATE INDEX "Incident_branchId_wakeFrom_idx" ON "Incident"("branchId", "wakeFrom");

-- CreateIndex
CREATE INDEX "Incident_branchId_wakeBefore_idx" ON "Incident"("branchId", "wakeBefore");

-- CreateIndex
CREATE INDEX "Incident_branchId_horizon_idx" ON "Incident"("branchId", "horizon");

-- CreateIndex
CREATE INDEX "Incident_suspectSha_idx" ON "Incident"("suspectSha");

-- CreateIndex
CREATE INDEX "Incident_chainSha_idx" ON "Incident"("chainSha");

-- CreateIndex
CREATE INDEX "Incident_evidenceBuildId_idx" ON "Incident"("evidenceBuildId");

-- CreateIndex
CREATE INDEX "IncidentUnit_incidentId_idx" ON "IncidentUnit"("incidentId");

-- CreateIndex
CREATE INDEX "IncidentKey_keyId_idx" ON "IncidentKey"("keyId");

-- CreateIndex
CREATE INDEX "IncidentBreakage_breakageId_idx" ON "IncidentBreakage"("breakageId");

-- CreateIndex
CREATE INDEX "Decision_incidentId_idx" ON "Decision"("incidentId");

-- CreateIndex
CREATE INDEX "Decision_targetId_idx" ON "Decision"("targetId");

-- CreateIndex
CREATE UNIQUE INDEX "IncidentEvent_incidentId_kind_key" ON "IncidentEvent"("incidentId", "kind");

-- CreateIndex
CREATE INDEX "Notice_closed_webhookId_idx" ON "Notice"("closed", "webhookId");

-- CreateIndex
CREATE INDEX "Notice_incidentId_idx" ON "Notice"("incidentId");

-- CreateIndex
CREATE INDEX "SearchEntry_kind_id_idx" ON "SearchEntry"("kind", "id");

-- CreateIndex
CREATE INDEX "SearchEntry_text_idx" ON "SearchEntry" USING GIN ("text" gin_trgm_ops);

-- CreateIndex
CREATE UNIQUE INDEX "SearchEntry_kind_key_key" ON "SearchEntry"("kind", "key");

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Apikey" ADD CONSTRAINT "Apikey_referenceId_fkey" FOREIGN KEY ("referenceId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Bisection" ADD CONSTRAINT "Bisection_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Probe" ADD CONSTRAINT "Probe_bisectionId_fkey" FOREIGN KEY ("bisectionId") REFERENCES "Bisection"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Source" ADD CONSTRAINT "Source_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Builder" ADD CONSTRAINT "Builder_sourceId_fkey" FOREIGN KEY ("sourceId") REFERENCES "Source"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Build" ADD CONSTRAINT "Build_builderId_fkey" FOREIGN KEY ("builderId") REFERENCES "Builder"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Build" ADD CONSTRAINT "Build_branchId_fkey" FOREIGN KEY ("branchId") REFERENCES "Branch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES "Build"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Log" ADD CONSTRAINT "Log_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES "Build"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LogChunk" ADD CONSTRAINT "LogChunk_logId_fkey" FOREIGN KEY ("logId") REFERENCES "Log"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Failure" ADD CONSTRAINT "Failure_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES "Build"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Failure" ADD CONSTRAINT "Failure_logId_fkey" FOREIGN KEY ("logId") REFERENCES "Log"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Change" ADD CONSTRAINT "Change_sourceId_fkey" FOREIGN KEY ("sourceId") REFERENCES "Source"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Change" ADD CONSTRAINT "Change_branchId_fkey" FOREIGN KEY ("branchId") REFERENCES "Branch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Filing" ADD CONSTRAINT "Filing_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Filing" ADD CONSTRAINT "Filing_commitId_fkey" FOREIGN KEY ("commitId") REFERENCES "Commit"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Branch" ADD CONSTRAINT "Branch_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Commit" ADD CONSTRAINT "Commit_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CommitName" ADD CONSTRAINT "CommitName_commitId_fkey" FOREIGN KEY ("commitId") REFERENCES "Commit"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BranchCommit" ADD CONSTRAINT "BranchCommit_branchId_fkey" FOREIGN KEY ("branchId") REFERENCES "Branch"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BranchCommit" ADD CONSTRAINT "BranchCommit_commitId_fkey" FOREIGN KEY ("commitId") REFERENCES "Commit"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CommitLink" ADD CONSTRAINT "CommitLink_fromId_fkey" FOREIGN KEY ("fromId") REFERENCES "Commit"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CommitLink" ADD CONSTRAINT "CommitLink_toId_fkey" FOREIGN KEY ("toId") REFERENCES "Commit"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TriageTask" ADD CONSTRAINT "TriageTask_branchId_fkey" FOREIGN KEY ("branchId") REFERENCES "Branch"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Breakage" ADD CONSTRAINT "Breakage_builderId_fkey" FOREIGN KEY ("builderId") REFERENCES "Builder"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Incident" ADD CONSTRAINT "Incident_branchId_fkey" FOREIGN KEY ("branchId") REFERENCES "Branch"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "IncidentUnit" ADD CONSTRAINT "IncidentUnit_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "IncidentKey" ADD CONSTRAINT "IncidentKey_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "IncidentKey" ADD CONSTRAINT "IncidentKey_keyId_fkey" FOREIGN KEY ("keyId") REFERENCES "FailureKey"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "IncidentBreakage" ADD CONSTRAINT "IncidentBreakage_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "IncidentBreakage" ADD CONSTRAINT "IncidentBreakage_breakageId_fkey" FOREIGN KEY ("breakageId") REFERENCES "Breakage"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Decision" ADD CONSTRAINT "Decision_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "IncidentEvent" ADD CONSTRAINT "IncidentEvent_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WebhookAddress" ADD CONSTRAINT "WebhookAddress_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Notice" ADD CONSTRAINT "Notice_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Notice" ADD CONSTRAINT "Notice_incidentId_fkey" FOREIGN KEY ("incidentId") REFERENCES "Incident"("id") ON DELETE CASCADE ON UPDATE CASCADE;
