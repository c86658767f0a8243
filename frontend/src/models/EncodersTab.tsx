import { SimpleGrid, Stack, Table, Text } from "@mantine/core";
import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { encodersQuery } from "../api/queries";
import { Section } from "../components/Section";
import { useMe } from "../session/me";
import { colleaguesQuery } from "../sharing/members";
import { anyOf } from "../wording";
import { EncoderRow } from "./EncoderRow";
import { HubToken } from "./HubToken";
import { OtherEncoder } from "./OtherEncoder";

const WIDTHS = {
  Encoder: "31%",
  Licence: "20%",
  Access: "7%",
  Size: "8%",
  "Speed here": "13%",
  "On this machine": "21%",
};

export function EncodersTab() {
  const { data } = useSuspenseQuery(encodersQuery);
  const { is_admin } = useMe();
  const machine = data.device
    ? `This machine has ${data.has_gpu ? "a" : "no"} GPU.`
    : "This machine is still being measured.";
  return (
    <Stack>
      <Section
        title="Encoders"
        hint={`An encoder turns each patch of tissue into numbers. One that reads text can also look for any term that you type. ${machine} A speed is an estimate until the encoder has run here.`}
      >
        <Table layout="fixed">
          <Table.Thead>
            <Table.Tr>
              {Object.entries(WIDTHS).map(([title, width]) => (
                <Table.Th key={title} w={width}>
                  {title}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {data.encoders.map((encoder) => (
              <EncoderRow key={encoder.name} encoder={encoder} recommended={encoder.name === data.recommended} />
            ))}
          </Table.Tbody>
        </Table>
      </Section>
      {is_admin ? (
        <SimpleGrid cols={2}>
          <HubToken stored={data.has_token} />
          <OtherEncoder />
        </SimpleGrid>
      ) : (
        <AskAdministrator stored={data.has_token} />
      )}
    </Stack>
  );
}

function AskAdministrator({ stored }: { stored: boolean }) {
  const administrators = useQuery(colleaguesQuery).data?.filter(({ is_admin }) => is_admin) ?? [];
  return (
    <Section
      title="Gated encoders"
      hint={`They need a Hugging Face token, and this server has ${stored ? "one" : "none"}.`}
    >
      <Text size="sm">
        Only an administrator can store a token, or add an encoder that is not listed. Ask{" "}
        {anyOf(administrators.map(({ name }) => name)) || "one"}.
      </Text>
    </Section>
  );
}
