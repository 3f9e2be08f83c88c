"use client";

import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/section";
import { Query } from "@/components/ui/states";
import { getGitHub } from "@/lib/api/filings";
import { useApi } from "@/lib/api/hooks";

export function GitHubSection() {
  return (
    <Section id="github" title="GitHub" hint="Nothing is filed until a person confirms its preview.">
      <Query query={useApi(getGitHub, {}, { live: false })} what="the GitHub settings">
        {({ hasToken, apiUrl }) =>
          hasToken ? (
            <p>
              <Badge tone="good">token set</Badge> Comments, issues and draft reverts go to{" "}
              <span className="code">{apiUrl}</span>, in the GitHub repository that is set above.
            </p>
          ) : (
            <p>
              <Badge>no token</Badge> Filing offers the text and a prefilled link. To file from here, restart the server
              with <span className="code">GITHUB_TOKEN</span> in its environment. The token is never stored.
            </p>
          )
        }
      </Query>
    </Section>
  );
}
