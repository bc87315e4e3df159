package dev.nimsum.command;

import dev.nimsum.base.Figures;
import dev.nimsum.store.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a dry run has to tell, as JSON fields and in words. */
public final class DryRun {
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final StringBuilder text = new StringBuilder("ready to run\n");

  public DryRun() {
    fields.put("schema", Json.SCHEMA);
    fields.put("dryRun", true);
  }

  public DryRun put(String field, Object value) {
    fields.put(field, value);
    return this;
  }

  public void say(String label, String words) {
    text.append(Figures.labelled(label, words));
  }

  void printFor(Command command) {
    command.print(fields, out -> out.print(text));
  }
}
