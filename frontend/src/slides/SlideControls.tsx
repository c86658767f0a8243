import { Checkbox, Menu } from "@mantine/core";
import { MoreMenu } from "../components/MoreMenu";
import { ACTIONS, actionsFor, type Act } from "./actions";
import type { Flag } from "./flags";
import type { Slide } from "./statuses";
import type { Selection } from "./useSelection";

/** One slide in the browser, in any layout. It is drawn again only when one of these changes. */
export interface SlideProps {
  slide: Slide;
  flags: Flag[];
  /** To the viewer. */
  link: string;
  selected: boolean;
  toggle: Selection["toggle"];
  act: Act;
  mayEdit: boolean;
}

export function SelectSlide({ slide, selected, toggle, mayEdit }: SlideProps) {
  if (!mayEdit) return null;
  return (
    <Checkbox
      aria-label={`Select ${slide.name}`}
      checked={selected}
      onChange={(event) => toggle(slide.id, (event.nativeEvent as MouseEvent).shiftKey)}
    />
  );
}

export function SlideMenu({ slide, act, mayEdit }: SlideProps) {
  if (!mayEdit) return null;
  return (
    <MoreMenu of={slide.name} small>
      {actionsFor([slide]).map((action) => (
        <Menu.Item key={action} color={action === "remove" ? "red.8" : undefined} onClick={() => act(action, [slide])}>
          {ACTIONS[action].label}
        </Menu.Item>
      ))}
    </MoreMenu>
  );
}
