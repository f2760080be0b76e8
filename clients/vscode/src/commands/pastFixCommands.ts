// The commands on the rows of the Fixes view.
import type { Server } from "../lsp/server";
import type { FixNode } from "../view/fixesView";
import { requiringRow } from "./rows";

export function pastFixCommands(server: Server) {
  return {
    showPastFix: requiringRow(({ root, fix }: FixNode) =>
      server.execute("fixwright.showCommit", { root, id: fix.finding_id, commit: fix.commit_hash }),
    ),

    undoPastFix: requiringRow(async (_: FixNode, selection: FixNode[]) => {
      const standing = selection.filter(({ fix }) => !fix.undone);
      for (const root of new Set(standing.map((node) => node.root))) {
        const ids = standing.filter((node) => node.root === root).map(({ fix }) => fix.finding_id);
        await server.execute("fixwright.undo", { root, ids });
      }
    }),
  };
}
