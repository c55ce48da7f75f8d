// The templates whose pages are made of tables, fields and cards.
import { chromiumTypesetter } from '../../typeset/chromium';
import { BUSINESS } from './business';
import { FORMS } from './forms';
import { HANDOUTS } from './handouts';
import { REPORTS } from './reports';
import { SLIDES } from './slides';

export const typesetter = chromiumTypesetter([...REPORTS, ...BUSINESS, ...FORMS, ...HANDOUTS, ...SLIDES]);
