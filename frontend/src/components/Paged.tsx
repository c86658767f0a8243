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
  const page = Math.max(1, Math.min(wanted, Math.ceil(items.length / size)));
  return (
    <>
      {children(items.slice((page - 1) * size, page * size))}
      <PageTurner total={items.length} size={size} page={page} onPage={setPage} />
    </>
  );
}

type TurnerProps = Required<Pick<Props<unknown>, "size" | "page" | "onPage">> & { total: number };

export function PageTurner({ total, size, page, onPage }: TurnerProps) {
  if (total <= size) return null;
  return (
    <Group justify="space-between" mt="xs">
      <Hint>
        {number((page - 1) * size + 1)}–{number(Math.min(page * size, total))} of {number(total)}
      </Hint>
      <Pagination
        size="sm"
        total={Math.ceil(total / size)}
        value={page}
        onChange={onPage}
        getControlProps={(control) => ({ "aria-label": `${control} page` })}
      />
    </Group>
  );
}
