export const FULL_ACCESS_WARNING =
  "With Full access the agent never asks: it can run any command, push, deploy and send data out. Allow that?";
