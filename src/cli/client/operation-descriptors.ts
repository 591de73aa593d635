import type { OperationName, OperationRoutes } from "../../contract/index.ts";
import type { OperationDescriptor } from "./describe-operations.ts";

/** The result of `buildOperationDescriptors` as JSON, injected by the bundler. */
declare const DESCRIBED_OPERATIONS: string;

let cachedDescriptors: OperationDescriptor[] | undefined;

export function listOperationDescriptors(): OperationDescriptor[] {
  cachedDescriptors ??= JSON.parse(DESCRIBED_OPERATIONS) as OperationDescriptor[];
  return cachedDescriptors;
}

export function getOperationRoutes(): OperationRoutes {
  return Object.fromEntries(
    listOperationDescriptors().map(({ name, route }) => [name, route]),
  ) as OperationRoutes;
}

export function getOperationDescriptor(name: OperationName): OperationDescriptor {
  return listOperationDescriptors().find((operation) => operation.name === name) as OperationDescriptor;
}
