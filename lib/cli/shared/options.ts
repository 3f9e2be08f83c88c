import { InvalidArgumentError, Option, type Command } from "commander";

export interface JsonOption {
  json?: boolean;
}

export interface ConnectionOptions {
  data?: string;
  server?: string;
}

export function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(value);
}

export const jsonOption = (): Option => new Option("--json", "print JSON");
export const dataOption = (): Option => new Option("--data <dir>", "the data folder (default: your user's)");
export const portOption = (): Option =>
  new Option("--port <port>", "the port; 0 picks a free one").env("PORT").argParser(wholeNumber).default(3000);

/** Adds the options of a command that prints what it gets from the API. */
export function withApiOptions(command: Command): Command {
  return command
    .addOption(jsonOption())
    .addOption(dataOption())
    .option("--server <url>", "a botsheriff server elsewhere (or BOTSHERIFF_URL), with the token in BOTSHERIFF_TOKEN");
}
