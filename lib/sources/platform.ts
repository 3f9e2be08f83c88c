const PLATFORMS: [string, RegExp][] = [
  ["Windows", /windows|\bwin(?:32|64)?\b|msvc|mingw/i],
  ["macOS", /darwin|mac ?os|\bmac\b|\bosx\b|apple/i],
  ["AIX", /\baix/i],
  ["FreeBSD", /freebsd/i],
  ["NetBSD", /netbsd/i],
  ["OpenBSD", /openbsd/i],
  ["Solaris", /solaris|sunos/i],
  ["z/OS", /\bz\/?os\b/i],
  ["Linux", /linux|ubuntu|debian|rhel|red ?hat|fedora|centos|suse|\bsles\b|gentoo|alpine/i],
];

/** The system that a builder runs on, from the first of `hints` that names one. */
export function guessPlatform(hints: string[]): string | null {
  for (const hint of hints) {
    const match = PLATFORMS.find(([, pattern]) => pattern.test(hint.replaceAll("_", "-")));
    if (match) return match[0];
  }
  return null;
}
