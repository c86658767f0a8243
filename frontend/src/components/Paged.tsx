import { Group, Pagination } from "@mantine/core";
import { useUncontrolled } from "@mantine/hooks";
import type { ReactNode } from "react";
import { number } from "../wording";
import { Hint } from "./Section";

interface Props<T> {
  items: T[];
  size: number;
  /** From 1. Without it, the page is kept here. */
  page?: number;
  onPage?: (page: number) => void;
  children: (shown: T[]) => ReactNode;
}

/** One page of a list that may hold thousands. */
export function Paged<T>({ items, size, page: given, onPage, children }: Props<T>) {
  const [wanted, setPage] = useUncontrolled({ value: given, defaultValue: 1, onChange: onPage });
  const pages = Math.ceil(items.length / size);
  const page = Math.max(1, Math.min(wanted, pages));
  const first = (page - 1) * size;
  const shown = items.slice(first, first + size);
  return (
    <>
      {children(shown)}
      {pages > 1 && (
        <Group justify="space-between" mt="xs">
          <Hint>
            {number(first + 1)}–{number(first + shown.length)} of {number(items.length)}
          </Hint>
          <Pagination
            size="sm"
            total={pages}
            value={page}
            onChange={setPage}
            getControlProps={(control) => ({ "aria-label": `${control} page` })}
          />
        </Group>
      )}
    </>
  );
}
