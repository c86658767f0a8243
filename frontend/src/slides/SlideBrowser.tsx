import { Button, Checkbox, Group, Text } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useCallback, useRef, useState } from "react";
import { Loading } from "../components/Boundary";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { For } from "../sharing/For";
import { count, number } from "../wording";
import { ACTIONS, actionsFor, type Act, type Action } from "./actions";
import { CohortTissue } from "./CohortTissue";
import { Concerns } from "./Concerns";
import { FACET_NAMES, type Filter } from "./listing";
import { PickScaleTable, ScaleTableDialog } from "./ScaleTableDialog";
import { LayoutSwitch, SlideFilters, useListParams } from "./SlideFilters";
import { SlidePage } from "./SlidePage";
import classes from "./Slides.module.css";
import { isHeld } from "./statuses";
import { useSelection, type Selection } from "./useSelection";
import { PAGE_SIZE, type SlideList } from "./useSlideList";

const NO_FILTER = Object.fromEntries(["search", ...FACET_NAMES].map((name) => [name, null]));

export function SlideBrowser({ list }: { list: SlideList }) {
  const { params, layout, change } = useListParams();
  const selection = useSelection(list.slides);
  const [acting, setActing] = useState<{ action: Action; ids: Set<string> }>();
  const [scaleTable, setScaleTable] = useState<File>();
  // The search box keeps its own text, so it is made anew when the filter is replaced from outside.
  const [filterCount, setFilterCount] = useState(0);
  const top = useRef<HTMLDivElement>(null);

  const act: Act = useCallback(
    (action, slides) => setActing({ action, ids: new Set(slides.filter(ACTIONS[action].fits).map(({ id }) => id)) }),
    [],
  );
  const Dialog = acting && ACTIONS[acting.action].Dialog;

  function show(filter: Filter) {
    change({ ...NO_FILTER, ...filter, page: null }, true);
    setFilterCount(filterCount + 1);
  }

  function turnTo(page: number) {
    change({ page: String(page) });
    top.current?.scrollIntoView();
  }

  return (
    <>
      <Concerns list={list} act={act} show={show} onScaleTable={setScaleTable} />
      <div ref={top}>
        <SlideFilters key={filterCount} list={list} />
      </div>
      <Group className={classes.bar} justify="space-between" gap="xs">
        <For
          role="editor"
          otherwise={
            <Text role="status" size="sm">
              {listedOf(list)}
            </Text>
          }
        >
          <SelectAll list={list} selection={selection} />
          <Group gap="xs" ml="auto" role="group" aria-label="Actions">
            {actionsFor(selection.slides).map((action) => (
              <Button key={action} variant="default" size="xs" onClick={() => act(action, selection.slides)}>
                {ACTIONS[action].label}
              </Button>
            ))}
            {!selection.slides.length && !list.all.some(isHeld) && <PickScaleTable onFile={setScaleTable} />}
          </Group>
        </For>
        <LayoutSwitch />
      </Group>
      {layout === "masks" && <CohortTissue slides={list.all} />}
      {list.isPending ? (
        <Loading height={300} />
      ) : list.slides.length ? (
        <Paged items={list.slides} size={PAGE_SIZE} page={Number(params.page) || 1} onPage={turnTo}>
          {(slides) => <SlidePage {...{ slides, layout, list, selection, act }} />}
        </Paged>
      ) : (
        <Notice icon={IconSearch} title="No slide matches">
          <Button variant="default" onClick={() => show({})}>
            Show all slides
          </Button>
        </Notice>
      )}
      {Dialog && (
        <Dialog slides={list.all.filter(({ id }) => acting.ids.has(id))} onClose={() => setActing(undefined)} />
      )}
      {scaleTable && <ScaleTableDialog file={scaleTable} onClose={() => setScaleTable(undefined)} />}
    </>
  );
}

const listedOf = ({ all, slides }: SlideList) =>
  `${slides.length < all.length ? `${number(slides.length)} of ` : ""}${count(all.length, "slide")}`;

function SelectAll({ list, selection }: { list: SlideList; selection: Selection }) {
  const [selected, listed, { slides }] = [selection.slides.length, listedOf(list), list];
  return (
    <Checkbox
      aria-label="Select all in the list"
      label={<span role="status">{selected ? `${listed}, ${number(selected)} selected` : listed}</span>}
      checked={selected > 0 && selected === slides.length}
      indeterminate={selected > 0 && selected < slides.length}
      onChange={selected ? selection.clear : selection.selectAll}
    />
  );
}
