// The classes of TeX Live 2022 that set these documents without an error.
import type { Genre } from '../labels';

export interface DocumentClass {
  name: string;
  options: string;
  genre: Genre;
  twoColumns: boolean;
  /** Where the abstract goes in relation to `\maketitle`. With `own`, the class does not set the title. */
  title: 'before' | 'after' | 'none' | 'own';
  /** Whether authors commonly change its fonts, margins and headings. */
  general: boolean;
}

/** An entry is a class's name, with its options after a colon. */
function classes(entries: string, traits: Partial<DocumentClass>): DocumentClass[] {
  return entries.split(/\s+/).map((entry) => {
    const [name, options = ''] = entry.split(':');
    return { name, options, genre: 'paper', twoColumns: false, title: 'after', general: false, ...traits };
  });
}

export const CLASSES = [
  ...classes(
    'article article:twoside article:leqno article:a4paper article:twoside,leqno article:final extarticle extarticle:twoside scrartcl artikel1 artikel3',
    { general: true },
  ),
  ...classes(
    'article:twocolumn article:twocolumn,twoside article:twocolumn,a4paper article:twocolumn,final article:twocolumn,twoside,a4paper article:twocolumn,twoside,final extarticle:twocolumn extarticle:twocolumn,twoside scrartcl:twocolumn',
    { general: true, twoColumns: true },
  ),
  ...classes('article:oneside article:onecolumn article:letterpaper extarticle:oneside scrartcl:parskip=half', {
    general: true,
    genre: 'readme',
    title: 'none',
  }),
  ...classes('refart hitec ltxguide scrartcl:twoside', { genre: 'manual', title: 'none' }),
  ...classes('book:openany report extbook:openany extreport scrbook:openany scrreprt', {
    general: true,
    genre: 'book',
  }),
  ...classes(
    'memoir:openany amsbook:openany rapport1 rapport3 boek:openany octavo:openany ucthesis uiucthesis umthesis ut-thesis muthesis umich-thesis uafthesis mugsthesis sapthesis pittetd ucdavisthesis',
    { genre: 'book' },
  ),
  ...classes(
    'llncs llncs:runningheads IEEEtran:onecolumn IEEEtran:draftcls,onecolumn spie artikel2 paper ascelike ncc nature scrartcl:abstract=true',
    {},
  ),
  ...classes(
    'IEEEtran:journal IEEEtran:conference IEEEtran:technote IEEEtran:conference,compsoc IEEEtran:journal,compsoc IEEEconf proc ltugproc asaetr sugconf',
    { twoColumns: true },
  ),
  ...classes(
    'amsart amsart:reqno amsart:11pt amsart:12pt,reqno amsproc smfart:english elsarticle:preprint elsarticle:review elsarticle:1p elsarticle:3p,times revtex4-2:preprint revtex4-1:aip,preprint acmart:manuscript acmart:acmsmall',
    { title: 'before' },
  ),
  ...classes(
    'elsarticle:5p,times elsarticle:3p,twocolumn revtex4-2:aps,prl,reprint revtex4-2:aps,prb,reprint revtex4-2:aip,reprint revtex4-1:rmp,reprint revtex4:twocolumn acmart:sigconf acmart:sigplan emulateapj',
    { title: 'before', twoColumns: true },
  ),
  ...classes('mnras', { title: 'own', twoColumns: true }),
  ...classes('ptptex aiaa-tc jmlr icsv philosophersimprint', { title: 'own' }),
];

export const BEAMER_THEMES =
  'default Madrid Warsaw Berlin Boadilla CambridgeUS Berkeley Singapore Goettingen Montpellier'.split(' ');
