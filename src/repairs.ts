// The commands that change a page's structure. Each asks only for what its argument leaves out.
import * as vscode from 'vscode';
import type { Point } from '../server/core/geometry';
import type { RegionKind, TableGrid } from '../server/core/page';
import { geometryRequest, regionRequest, type RegionName, type Tool } from '../server/api/protocol';
import type { GridEdit } from '../server/api/tableGrid';
import type { Destination, SplitPlace } from '../server/api/view';
import { chooseKind, type KindChoice } from './correctionQuestions';
import type { Corrector, RegionTarget } from './corrector';
import { showFailure } from './messages';
import type { Passwords } from './passwords';
import type { Previews } from './preview/previews';
import type { Server } from './server';

interface Several {
  /** The ids of more regions that the command acts on. */
  others: string[];
}

export function registerRepairs(
  corrector: Corrector,
  server: Server,
  passwords: Passwords,
  previews: Previews,
): vscode.Disposable {
  async function openTool(tool: Tool, { path, regionId }: RegionName): Promise<void> {
    const geometry = await passwords.use(path, (password) =>
      server.work(geometryRequest, { path, regionId, options: { password } }, { path }),
    );
    // Any other region is first made a table, whose grid can then be mended.
    if (tool === 'table' && !geometry.grid) {
      await corrector.correct(path, { action: 'editTable', regionId });
      return openTool(tool, { path, regionId });
    }
    await previews.show(path, { preserveFocus: false, message: { type: 'tool', tool, regionId, geometry } });
  }

  async function setKind({ path, regionId, kind, level }: RegionName & Partial<KindChoice>): Promise<void> {
    const wanted: RegionKind | undefined = kind ?? (level === undefined ? undefined : 'heading');
    const choice = wanted
      ? { kind: wanted, level }
      : await chooseKind(await server.ask(regionRequest, { path, regionId }));
    if (choice) await corrector.correct(path, { action: 'setKind', regionId, kind: choice.kind, level: choice.level });
  }

  function idsOf({ path, regionId, others }: RegionTarget & Partial<Several>): string[] {
    const selection = previews.of(path).find((panel) => panel.selection.includes(regionId))?.selection ?? [];
    return [...new Set([regionId, ...(others ?? selection)])];
  }

  const move = ({ path, regionId }: RegionName, to: Destination): Promise<boolean> =>
    corrector.correct(path, { action: 'move', regionId, to });

  return vscode.Disposable.from(
    corrector.onRegion<KindChoice>('setKind', setKind),
    corrector.onRegion('moveRegionUp', (target) => move(target, 'up')),
    corrector.onRegion('moveRegionDown', (target) => move(target, 'down')),
    corrector.onRegion<{ before: string; after: string }>('moveRegion', ({ before, after = '', ...target }) =>
      move(target, before === undefined ? { after } : { before }),
    ),
    corrector.onRegion<{ at: Point; before: string }>('splitRegion', (target) => {
      const { path, regionId } = target;
      const place = splitPlaceOf(target);
      return place ? corrector.correct(path, { action: 'split', regionId, place }) : openTool('split', target);
    }),
    corrector.onRegion<Several>('mergeRegions', (target) =>
      corrector.correct(target.path, { action: 'merge', regionIds: idsOf(target) }),
    ),
    corrector.onRegion<Several>('deleteRegion', (target) =>
      corrector.correct(target.path, { action: 'delete', regionIds: idsOf(target) }),
    ),
    corrector.onRegion('detachRegion', ({ path, regionId }) => corrector.correct(path, { action: 'detach', regionId })),
    corrector.onRegion<{ grid: TableGrid; edits: GridEdit[] }>('editTable', ({ path, regionId, grid, edits }) =>
      (grid ?? edits)
        ? corrector.correct(path, { action: 'editTable', regionId, grid, edits })
        : openTool('table', { path, regionId }),
    ),
    previews.asked.event(({ panel: { path }, message }) => {
      if (message.type !== 'wantTool') return;
      const target = { path, regionId: message.regionId };
      const work = message.tool === 'kind' ? setKind(target) : openTool(message.tool, target);
      work.catch((error: unknown) => showFailure(path, error));
    }),
  );
}

function splitPlaceOf({
  at,
  before,
  offset,
}: {
  at?: Point;
  before?: string;
  offset?: number;
}): SplitPlace | undefined {
  if (at) return { at };
  if (before !== undefined) return { before };
  return offset === undefined ? undefined : { offset };
}
