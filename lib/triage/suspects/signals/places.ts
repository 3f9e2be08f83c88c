import { sourcesTestedBy } from "../components";
import { isSameFile, type Place } from "../layout";
import type { PlacedFile, Profile } from "../profile";
import type { Range } from "../range";
import { quoted, speaksFor, strongest, type Finding } from "./signal";

/** Unit tests go by `Binary/Suite.Case` and lldb's by their class, so a test may lack its file's name. */
function isTest(file: Place, test: Place): boolean {
  if (file.role !== "test") return false;
  if (isSameFile(file, test)) return true;
  if (test.name === test.stem && (file.stem === test.stem || file.topic.at(-1) === test.stem)) return true;
  return test.path.split(/[/.]/).some((part) => /.Tests?$/.test(part) && part === file.stem);
}

export function failingTestsIn({ tests }: Profile, { clues }: Range): PlacedFile[] {
  return tests.filter((file) => clues.tests.some((test) => isTest(file, test)));
}

/** The rarest of the folders that is one of the commit's, weighed by how few other commits touch it. */
function sharedFolder(
  profile: Profile,
  { rarity }: Range,
  folders: string[],
  reason: (folder: string) => string,
): Finding | undefined {
  return strongest(
    [...new Set(folders)].flatMap((folder) => {
      const has = (other: Profile): boolean => other.codeFolders.has(folder);
      return has(profile)
        ? [{ strength: rarity(`folder ${folder}`, has), reason: reason(quoted(folder)), about: folder }]
        : [];
    }),
  );
}

export const fileSignals = {
  changesTest: speaksFor((profile, range) => {
    const [file] = failingTestsIn(profile, range);
    const verb = file?.status === "created" ? "adds" : "changes";
    return file && { strength: 1, reason: `${verb} the failing test ${quoted(file.path)}` };
  }, 1.5),

  changesFile: speaksFor(
    ({ files }, { clues }) =>
      strongest(
        clues.files.flatMap((clue) => {
          const file = files.find((changed) => isSameFile(changed, clue));
          return file
            ? [{ strength: clue.weight, reason: `changes ${quoted(file.path)}, ${clue.where}`, about: file.path }]
            : [];
        }),
      ),
    1.5,
  ),

  changesCounterpart: speaksFor(({ code }, { clues }) =>
    strongest(
      code.flatMap((file) => {
        const named = clues.identifiers.get(file.stem);
        const clue = named ?? clues.files.find(({ stem, name }) => stem === file.stem && name !== file.name);
        const reason = `changes ${quoted(file.path)}; ${quoted(file.stem)} is ${clue?.where}`;
        return clue ? [{ strength: clue.weight, reason, about: file.path }] : [];
      }),
    ),
  ),
};

export const folderSignals = {
  nearFile: speaksFor((profile, range) => {
    const folders = range.clues.files.filter(({ weight }) => weight > 0.5).flatMap(({ topic }) => topic);
    return sharedFolder(profile, range, folders, (name) => `changes code in ${name}, where it fails`);
  }),

  testedSources: speaksFor((profile, range) => {
    const folders = range.clues.tests.flatMap(({ topic }) => topic.flatMap(sourcesTestedBy));
    return sharedFolder(profile, range, folders, (name) => `changes code in ${name}, which the test covers`);
  }),
};
