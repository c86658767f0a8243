import { List, Stack, Title } from "@mantine/core";
import type { Schemas } from "../api/client";
import { Hint } from "../components/Section";
import { count } from "../wording";

/** What a purge takes, and what it leaves. */
export function Reach({ purge }: { purge: Schemas["Purge"] }) {
  const regions = purge.regions ? `, and ${count(purge.regions, "drawn region")}` : "";
  return (
    <Stack>
      <Part title="Slides" items={purge.slides} hint={`With their images, masks, features and marks${regions}.`} />
      <Part title="Other files" items={purge.files} hint="Features, outlines, and uploads that are under way." />
      <Part title="Tables" items={purge.tables} hint="The stored files are written anew without the patient." />
      <Part title="Models and segmenters" items={purge.trained} hint="They were trained on the patient." />
      <Part
        title="Results"
        items={purge.results}
        hint="These keep their settings, and can be started again. The other patients' features stay."
      />
      <Part
        title="Files that stay on the server"
        items={purge.left_in_place}
        hint="SlideSage only reads these, and forgets them. Whoever keeps that folder must delete them."
      />
      <Part title="Bear in mind" items={purge.notes} />
    </Stack>
  );
}

function Part({ title, items, hint }: { title: string; items: string[]; hint?: string }) {
  if (!items.length) return null;
  return (
    <Stack gap={2} pt="sm" style={{ borderTop: "var(--hairline)", overflowWrap: "anywhere" }}>
      <Title order={3}>{title}</Title>
      {hint && <Hint>{hint}</Hint>}
      <List size="sm">
        {items.map((item, position) => (
          <List.Item key={position}>{item}</List.Item>
        ))}
      </List>
    </Stack>
  );
}
