// A few pieces of MathML, so that formulas read as formulas in the source too.

import type { ComponentChildren } from "preact";

type Parts = { children: ComponentChildren };

/** Words and letters become identifiers, digits numbers, and the rest operators. `x_i` has a subscript. */
export function M({ children }: { children: string }) {
  const token = (text: string, index: number) => {
    const [base = "", subscript] = text.split("_");
    const own = /^\d/.test(base) ? (
      <mn>{base}</mn>
    ) : /^\p{L}/u.test(base) ? (
      <mi>{base}</mi>
    ) : (
      <mo stretchy={false}>{base}</mo>
    );
    return subscript ? (
      <msub key={index}>
        {own}
        <mi>{subscript}</mi>
      </msub>
    ) : (
      <mrow key={index}>{own}</mrow>
    );
  };
  return <mrow>{children.split(" ").map(token)}</mrow>;
}

export const Over = ({ top, bottom }: { top: string; bottom: string }) => (
  <mfrac>
    <M>{top}</M>
    <M>{bottom}</M>
  </mfrac>
);

export const Power = ({ base, exponent }: { base: string; exponent: string }) => (
  <msup>
    <M>{base}</M>
    <M>{exponent}</M>
  </msup>
);

export const Formula = ({ children }: Parts) => <math display="block">{children}</math>;
