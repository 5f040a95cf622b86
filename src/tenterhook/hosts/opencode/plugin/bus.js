/**
 * Handlers for the few bus events that matter; the host sends hundreds of others.
 * @param {import("./sessions.js").Sessions} sessions
 * @returns {Record<string, (session: import("./sessions.js").Session, properties: any) => unknown>}
 */
export function busHandlers(sessions) {
  return {
    "session.deleted"(session) {
      session.epoch++;
      sessions.all.delete(session.id);
      if (session.started) return sessions.ask(session, "end");
    },

    "message.updated"(session, { info }) {
      if (info.role !== "assistant" || info.time.created < session.last?.time.created) return;
      session.last = info;
      if (info.finish && !info.summary) session.tokens = info.tokens.total || session.tokens;
    },

    "session.idle"(session) {
      // After an error the host idles twice, the first time before it has closed the message.
      if (session.last && !session.last.time.completed) return;
      if (!session.working) {
        // This is an abort between turns, which matters while a continuation is being prepared.
        if (session.deciding === 0) return;
        session.epoch++;
        return sessions.ask(session, "idle", { error: { name: "MessageAbortedError" } });
      }
      session.working = false;
      if (session.root === session) return sessions.finishTurn(session);
      // The host is about to tell the parent, and the hooks must hear of it first.
      if (session.background) session.root.ready = sessions.track(sessions.finishTurn(session));
    },

    "session.compacted"(session) {
      session.tokens = 0;
      session.compacting = session.compactionDue = false;
      return (session.ready = sessions.ask(session, "compacted"));
    },

    "todo.updated"(session, { todos }) {
      session.todos = todos;
    },

    "permission.asked"(session, { id, permission }) {
      if (!sessions.draining) return sessions.ask(session.root, "permission", { permission });
      // `opencode run` has stopped listening, so nobody else would ever answer.
      return sessions.client.postSessionIdPermissionsPermissionId({
        path: { id: session.id, permissionID: id },
        body: { response: "reject" },
      });
    },

    "permission.replied"(session, { reply }) {
      if (reply === "reject") session.refused = session.root.refused = true;
    },

    "question.asked": (session) => sessions.ask(session.root, "question"),

    "message.part.updated"(session, { part }) {
      if (part.type === "compaction") session.onCompactionQueued?.();
      if (!sessions.draining || session.root !== session || session.last?.summary) return;
      if (part.type !== "text" || !part.time?.end || part.synthetic) return;
      // For the same reason, the replies of later turns would go unprinted.
      const record = { type: "text", timestamp: Date.now(), sessionID: session.id, part };
      const asJson = /--format[ =]json/.test(process.argv.join(" "));
      process.stdout.write(`${asJson ? JSON.stringify(record) : part.text.trim()}\n`);
    },
  };
}
