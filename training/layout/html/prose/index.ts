// The HTML templates of documents that are mostly prose.
import { GENRES, type Genre } from '../../labels';
import { chromiumTypesetter, type HtmlTemplate } from '../../typeset/chromium';
import { perKit } from '../kit';
import { htmlDocument, page, type DocumentOptions } from '../page';
import { HOUSE_RECIPES } from './houseRecipes';
import { plain } from './layouts';
import { RECIPES, type Recipe } from './recipes';

function template(genre: Genre, name: string, recipe: Recipe): HtmlTemplate {
  const { mix, layouts = [plain], columns = [1], notes = 0, opens, papers, languages, furniture } = recipe;
  const columnsOf = perKit(({ dice }) => dice.pick(columns));
  return {
    name: `prose-${genre}-${name}`,
    genre,
    html: (dice, corpus, pages) => {
      const options: DocumentOptions = {
        paper: papers && dice.pick(papers),
        language: languages && dice.pick(languages),
        pagesPerDesign: recipe.pagesPerDesign,
        design: (fonts) => ({ ...recipe.design?.(dice, fonts), ...(furniture && { furniture: dice.pick(furniture) }) }),
      };
      return htmlDocument(dice, corpus, genre, pages, options, (kit, index) => {
        const [matter, layout] = [{ mix, notes, columns: columnsOf(kit) }, dice.pick(layouts)];
        return opens && dice.chance(opens[1])
          ? opens[0](kit, matter, index, layout)
          : page(kit, index, layout(kit, matter));
      });
    },
  };
}

export const typesetter = chromiumTypesetter(
  GENRES.flatMap((genre) => [
    ...Object.entries(RECIPES[genre] ?? {}).map(([name, recipe]) => template(genre, name, recipe)),
    ...Object.entries(HOUSE_RECIPES[genre] ?? {}).map(([name, recipe]) => template(genre, `house-${name}`, recipe)),
  ]),
);
