// The templates whose pages are made of tables, fields and cards.
import { chromiumTypesetter } from '../../typeset/chromium';
import { BUSINESS } from './business';
import { FORMS } from './forms';
import { REPORTS } from './reports';
import { SLIDES } from './slides';

export const typesetter = chromiumTypesetter([...REPORTS, ...BUSINESS, ...FORMS, ...SLIDES]);
