import { PasswordInput, Stack } from "@mantine/core";
import { useInputState } from "@mantine/hooks";

const SHORTEST = 12;

/** The two fields of a new password, and the password once they agree. */
export function useNewPassword() {
  const [first, setFirst] = useInputState("");
  const [second, setSecond] = useInputState("");
  const fields = (
    <Stack>
      <PasswordInput
        label="New password"
        description={`At least ${SHORTEST} characters. A few unrelated words make a good one.`}
        autoComplete="new-password"
        value={first}
        onChange={setFirst}
      />
      <PasswordInput
        label="The same again"
        autoComplete="new-password"
        value={second}
        onChange={setSecond}
        error={!first.startsWith(second) && "The two differ."}
      />
    </Stack>
  );
  return [first === second ? first : "", fields] as const;
}
