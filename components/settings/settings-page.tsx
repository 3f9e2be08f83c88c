"use client";

import { useIsAdmin } from "@/components/account/use-account";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/section";
import { ForcingSection } from "./forcing-section";
import { GitHubSection } from "./github-section";
import { PatternsSection } from "./patterns-section";
import { RepositoriesSection } from "./repositories-section";
import { RetentionSection } from "./retention-section";
import { SourcesSection } from "./sources-section";
import { TokensSection } from "./tokens-section";
import { WebhooksSection } from "./webhooks-section";

export function SettingsPage() {
  return (
    <div className="mx-auto flex w-full max-w-4xl flex-col gap-4">
      <PageHeader title="Settings" />
      {useIsAdmin() === false && <Notice>Only an admin can change these settings.</Notice>}
      <SourcesSection />
      <RepositoriesSection />
      <GitHubSection />
      <ForcingSection />
      <PatternsSection />
      <WebhooksSection />
      <RetentionSection />
      <TokensSection />
    </div>
  );
}
