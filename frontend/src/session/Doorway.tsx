import { Card, Center, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Brand } from "../app/Brand";
import { Boundary } from "../components/Boundary";

/** The frame of the screens for someone who is not signed in. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Center component="main" mih="100vh" p="md">
      <title>{`${title} · SlideSage`}</title>
      <Card w={480} p="xl">
        <Stack>
          <Brand />
          <Title order={1}>{title}</Title>
          <Boundary>{children}</Boundary>
        </Stack>
      </Card>
    </Center>
  );
}
