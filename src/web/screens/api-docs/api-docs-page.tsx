import { useQuery } from "@tanstack/react-query";
import { Download, SearchX } from "lucide-react";
import { useState } from "react";
import { Link, useParams } from "wouter";
import { API_PREFIX } from "../../../contract/client.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { apiClient } from "../../api/session.ts";
import { PageLayout } from "../../shared/page-layout.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { downloadTextFile } from "../../ui/download-text-file.ts";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { CopyableSnippet } from "../../ui/text/copyable-snippet.tsx";
import {
  buildCurlCommand,
  findContentSchema,
  findResponseSchema,
  type JsonSchema,
  listOpenApiRoutes,
  type OpenApiDocument,
  type OpenApiRoute,
} from "./openapi-document.ts";
import { SchemaFields } from "./schema-fields.tsx";

const INTRODUCTION_TEXT =
  "Every route is under `/api/v1` and takes `Authorization: Bearer TOKEN`. A list is `{items, total, next}`, and an error is `{code, message}`.";

function FieldSection({
  title,
  schema,
  isRequest,
}: {
  title: string;
  schema?: JsonSchema;
  isRequest?: boolean;
}) {
  if (!schema) return null;
  return (
    <PageSection title={title}>
      <div className="px-4 py-1">
        <SchemaFields schema={schema} showsRequired={isRequest} />
      </div>
    </PageSection>
  );
}

function RoutePage({ route, document }: { route: OpenApiRoute; document: OpenApiDocument }) {
  const { method, path, summary, description, parameters = [], "x-command": command } = route;
  const parameterSchema: JsonSchema = {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
  return (
    <PageLayout
      title={`${method} ${path}`}
      text={`${summary.replace(/\.$/, "")}. ${description}${command ? ` In a terminal: \`${command}\`.` : ""}`}
      action={
        <Link href="/docs" className="mt-1.5 shrink-0 text-faint underline hover:text-ink">
          All routes
        </Link>
      }
    >
      <CopyableSnippet
        label="the request"
        hint="The shortest request"
        text={buildCurlCommand(route, location.origin + API_PREFIX)}
      />
      <FieldSection
        title="In the address"
        schema={parameters.length > 0 ? parameterSchema : undefined}
        isRequest
      />
      <FieldSection title="Body" schema={findContentSchema(route.requestBody)} isRequest />
      <FieldSection title="Answer" schema={findResponseSchema(route, document)} />
    </PageLayout>
  );
}

function RouteList({ routes }: { routes: OpenApiRoute[] }) {
  const [filterText, setFilterText] = useState("");
  const searchTerms = filterText.toLowerCase().split(/\s+/);
  const matchingRoutes = routes.filter(({ operationId, method, path, summary }) =>
    searchTerms.every((term) => `${operationId} ${method} ${path} ${summary}`.toLowerCase().includes(term)),
  );
  const groups = [
    ...Map.groupBy(matchingRoutes, ({ operationId, tags: [tag = ""] }) =>
      routes.some((otherRoute) => otherRoute.operationId !== operationId && otherRoute.tags[0] === tag)
        ? tag
        : "general",
    ),
  ];
  return (
    <>
      <input
        type="search"
        aria-label="Filter routes"
        placeholder="Filter routes"
        className="input"
        value={filterText}
        onChange={(event) => setFilterText(event.target.value)}
      />
      {groups.length === 0 && (
        <EmptyState
          icon={SearchX}
          title="No route matches"
          text="Try a word such as task, import or score."
        />
      )}
      {groups
        .sort(([, left], [, right]) => right.length - left.length)
        .map(([group, groupRoutes]) => (
          <PageSection key={group} title={group.replace(/^./, (letter) => letter.toUpperCase())}>
            {groupRoutes.map(({ operationId, method, path, summary }) => (
              <Link
                key={operationId}
                href={`/docs/${operationId}`}
                className="flex gap-x-3 px-4 py-2 hover:bg-wash max-sm:flex-col sm:items-baseline"
              >
                <code className="wrap-anywhere flex shrink-0 text-xs sm:w-72">
                  <span className="w-14 shrink-0 text-faint">{method}</span>
                  {path}
                </code>
                <span className="min-w-0 flex-1 text-soft">{summary.replaceAll("`", "")}</span>
              </Link>
            ))}
          </PageSection>
        ))}
    </>
  );
}

/**
 * API reference rendered from the server's OpenAPI document, so it needs no internet access and always matches the
 * server.
 */
export function ApiDocsPage() {
  const name = useParams()["*"]?.split("/")[0];
  const query = useQuery({
    queryKey: ["openapi"],
    queryFn: () => apiClient.getOpenApiDocument() as Promise<OpenApiDocument>,
  });
  const route = query.data && listOpenApiRoutes(query.data).find(({ operationId }) => operationId === name);
  if (query.data && route) return <RoutePage key={name} route={route} document={query.data} />;
  const downloadDocument = () =>
    downloadTextFile("openapi.json", JSON.stringify(query.data, null, 2), "application/json");
  return (
    <PageLayout
      title="API"
      text={INTRODUCTION_TEXT}
      action={
        <Button icon={Download} isDisabled={!query.data} onPress={downloadDocument}>
          OpenAPI
        </Button>
      }
    >
      <QueryBoundary query={query}>
        {(document) => <RouteList routes={listOpenApiRoutes(document)} />}
      </QueryBoundary>
    </PageLayout>
  );
}
