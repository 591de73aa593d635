import { Disclosure } from "../../ui/text/code-block.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { formatSchemaType, type JsonSchema, listObjectSchemas } from "./openapi-document.ts";

function SchemaField({
  name,
  schema,
  isRequired,
}: {
  name: string;
  schema: JsonSchema;
  isRequired: boolean;
}) {
  const description = schema.description ?? schema.anyOf?.[0]?.description;
  return (
    <li className="grid grid-cols-1 gap-0.5 py-2">
      <p className="wrap-anywhere text-xs">
        <code className="mr-2 font-medium">{name}</code>
        <span className="text-faint">
          {formatSchemaType(schema)}
          {schema.default !== undefined && `, default ${JSON.stringify(schema.default)}`}
        </span>
        {isRequired && <span className="ml-2 font-medium">required</span>}
      </p>
      {description && (
        <p className="text-soft">
          <MessageText text={description} />
        </p>
      )}
      {listObjectSchemas(schema).length > 0 && (
        <Disclosure className="text-xs" summary={`Fields of ${name}`}>
          <div className="border-l pl-3">
            <SchemaFields schema={schema} />
          </div>
        </Disclosure>
      )}
    </li>
  );
}

/**
 * Lists the fields of `schema`. Set `showsRequired` for requests only, because nearly all response fields are required.
 */
export function SchemaFields({
  schema,
  showsRequired = false,
}: {
  schema: JsonSchema;
  showsRequired?: boolean;
}) {
  return listObjectSchemas(schema).map(({ properties = {}, required = [] }, variantIndex) => {
    const fieldList = (
      <ul key={variantIndex} className="divide-y">
        {Object.entries(properties).map(([name, field]) => (
          <SchemaField
            key={name}
            name={name}
            schema={field}
            isRequired={showsRequired && required.includes(name)}
          />
        ))}
      </ul>
    );
    const kind = (properties.type ?? properties.kind)?.const;
    return kind ? (
      <Disclosure key={variantIndex} className="my-1 font-mono text-xs" summary={String(kind)}>
        {fieldList}
      </Disclosure>
    ) : (
      fieldList
    );
  });
}
