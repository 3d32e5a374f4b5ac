import { download } from "../parts/download";
import { Icon } from "../parts/Icon";
import type { Drawable } from "./drawable";

/** Device pixels for each CSS pixel: a little over 300 dpi. */
const PNG_SCALE = 3.2;

interface Props {
  drawable: Drawable;
  name: string;
  width: number;
}

/** Files are always in the light theme and of one width, whatever the window. */
export function SaveChart({ drawable, name, width }: Props) {
  const savePng = () => {
    const canvas = document.createElement("canvas");
    drawable.draw(canvas, { width, scale: PNG_SCALE, dark: false }).free();
    canvas.toBlob((image) => image && download(`hlebox-${name}.png`, image, "image/png"));
  };
  const saveSvg = () => download(`hlebox-${name}.svg`, drawable.svg(width), "image/svg+xml");
  return (
    <div class="row save">
      <button type="button" aria-label={`Download the ${name} chart as SVG`} onClick={saveSvg}>
        <Icon name="download" /> SVG
      </button>
      <button type="button" aria-label={`Download the ${name} chart as PNG`} onClick={savePng}>
        <Icon name="download" /> PNG
      </button>
    </div>
  );
}
