package dev.nimsum.testing;

import dev.nimsum.cli.MainCommand;
import dev.nimsum.spark.Spark;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** Runs a command in this JVM. */
public final class Cli {
  private Cli() {}

  public static Outcome run(Object... args) {
    return on(null, args);
  }

  public static Outcome on(Spark borrowed, Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Stream.of(args).map(String::valueOf).toArray(String[]::new);
    int code = MainCommand.runOn(borrowed, words, new PrintWriter(out), new PrintWriter(err));
    return new Outcome(code, out.toString(), err.toString());
  }

  public static Outcome line(String words) {
    return run((Object[]) words.split(" "));
  }
}
