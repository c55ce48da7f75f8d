// Turns each correction that needs no reading into a change of the result.
import { editedGrid } from '../api/tableGrid';
import type { Correction } from '../api/view';
import { deleteRegions, markChecked, regionOf, retype, takeOther } from '../markdown/edits/corrections';
import { resolveConflict } from '../markdown/edits/repairs/conflicts';
import { editTable, mergeTables, type TableTools } from '../markdown/edits/repairs/editTable';
import { detachRegion, joinRegions, mergeText, planMerge } from '../markdown/edits/repairs/mergeRegions';
import { moveRegion } from '../markdown/edits/repairs/move';
import { keepsTextAs, setKind } from '../markdown/edits/repairs/setKind';
import { splitRegion } from '../markdown/edits/repairs/split';
import type { Snapshot, SourceMap } from '../markdown/edits/sourceMap';
import { boxAround } from '../core/geometry';
import { Failure } from '../util/failure';

export type BoxCorrection = Extract<Correction, { action: 'read' | 'draw' }>;
export type Repair = Exclude<Correction, BoxCorrection | { action: 'undo' | 'redo' }>;

/** It is called again if the user types meanwhile. */
export type Change = (map: SourceMap) => Snapshot;

/** Returns the reading that a repair comes to where the text at hand can't serve, as when a figure is made text. */
export function readingFor(map: SourceMap, repair: Repair): BoxCorrection | undefined {
  const { replacesEdits } = repair;
  if (repair.action === 'setKind') {
    const { regionId, kind, level } = repair;
    const needsReading = kind !== 'table' && !keepsTextAs(regionOf(map, regionId).region, kind);
    return needsReading ? { action: 'read', regionId, kind, level, replacesEdits } : undefined;
  }
  if (repair.action !== 'merge') return undefined;
  const { how, regions } = planMerge(map, repair.regionIds);
  const main = regions.find(({ kind }) => kind === 'figure' || kind === 'formula' || kind === 'code') ?? regions[0];
  const reading = { regionId: main.id, kind: main.kind, box: boxAround(regions), replacesEdits };
  return how === 'read' ? { action: 'read', ...reading } : undefined;
}

/** `toolsFor` analyses a page, so it is called only for a repair that needs the places of words. */
export async function changeFor(
  start: SourceMap,
  repair: Repair,
  toolsFor: (page: number) => Promise<TableTools>,
): Promise<{ regionId: string; change: Change }> {
  const toolsOf = (id: string): Promise<TableTools> => toolsFor(regionOf(start, id).page.number);
  if (repair.action === 'delete')
    return { regionId: repair.regionIds[0], change: (map) => deleteRegions(map, repair.regionIds) };
  if (repair.action === 'merge') {
    const { how, regions } = planMerge(start, repair.regionIds);
    const ids = regions.map(({ id }) => id);
    const tools = how === 'table' ? await toolsOf(ids[0]) : undefined;
    const change: Change = (map) => {
      const plan = planMerge(map, ids);
      if (tools) return mergeTables(map, plan.page, plan.regions, tools);
      return how === 'join' ? joinRegions(map, plan) : mergeText(map, plan);
    };
    return { regionId: ids[0], change };
  }
  const { regionId } = repair;
  const isToTable =
    repair.action === 'setKind' && repair.kind === 'table' && !keepsTextAs(regionOf(start, regionId).region, 'table');
  const tools =
    isToTable || repair.action === 'editTable' || repair.action === 'split' ? await toolsOf(regionId) : undefined;
  return { regionId, change: (map) => changed(map, isToTable ? { action: 'editTable', regionId } : repair, tools) };
}

function changed(map: SourceMap, repair: Exclude<Repair, { regionIds: unknown }>, tools?: TableTools): Snapshot {
  const { regionId } = repair;
  switch (repair.action) {
    case 'check':
      return markChecked(map, regionId, repair.flag);
    case 'takeOther':
      return takeOther(map, regionId, repair.flag);
    case 'retype':
      return retype(map, regionId, repair.flag, repair.text);
    case 'setKind':
      return setKind(map, regionId, repair.kind, repair.level);
    case 'move':
      return moveRegion(map, regionId, repair.to);
    case 'split':
      return splitRegion(map, regionId, repair.place, tools!);
    case 'detach':
      return detachRegion(map, regionId);
    case 'editTable':
      return editTable(map, regionId, (grid) => (repair.edits ?? []).reduce(editedGrid, repair.grid ?? grid), tools!);
    case 'resolve':
      return resolveConflict(map, regionId, repair.keep);
    default:
      throw new Failure('usage', 'there is no such correction');
  }
}
