import { Button } from "@mantine/core";
import { IconMapOff } from "@tabler/icons-react";
import { Link } from "react-router";
import { Notice } from "../components/Notice";

export function NotFound() {
  return (
    <Notice icon={IconMapOff} title="There is nothing at this address" text="It may have been deleted." height="70vh">
      <Button component={Link} to="/" variant="default">
        All cohorts
      </Button>
    </Notice>
  );
}
