package dev.nimsum.check.workload;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.StringUtils;

/** Linux's /proc and /sys, under a root that a test can replace. What cannot be read is empty. */
record SystemFiles(Path root) {
  static final SystemFiles REAL = new SystemFiles(Path.of("/"));

  Path path(String name) {
    return root.resolve(name);
  }

  String read(String name) {
    return read(path(name));
  }

  static String read(Path file) {
    // Not readString: files in /proc/sys end after the first read, which that makes for one byte.
    try (Stream<String> lines = Files.lines(file, StandardCharsets.ISO_8859_1)) {
      return lines.collect(joining("\n")).strip();
    } catch (IOException | UncheckedIOException absent) {
      return "";
    }
  }

  /** Returns the entries of a folder whose names match. */
  static List<Path> list(Path folder, String glob) {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      return StreamSupport.stream(entries.spliterator(), false).sorted().toList();
    } catch (IOException | DirectoryIteratorException absent) {
      return List.of();
    }
  }

  /** Returns the value on the first line that starts with a key, as in /proc/cpuinfo. */
  static String field(String text, String key) {
    Matcher line =
        Pattern.compile("^" + key + "(?:\\h*:\\h*| (?=\\d))(.*)$", Pattern.MULTILINE).matcher(text);
    return line.find() ? line.group(1).strip() : "";
  }

  /** Reads a file of this process's control group, in version 2 or else in version 1. */
  String cgroup(String controller, String name) {
    String groups = read("proc/self/cgroup");
    // In a container the group itself is the root.
    return Stream.of(
            field(groups, "0:"),
            "",
            controller + field(groups, "\\d+:[^:\n]*\\b" + controller + "\\b[^:\n]*"),
            controller)
        .map(folder -> read("sys/fs/cgroup/" + folder + "/" + name))
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** Returns a figure of the whole machine's memory, by Linux's name for it. */
  Optional<Long> memoryBytes(String name) {
    return number(StringUtils.removeEnd(field(read("proc/meminfo"), name), " kB"))
        .map(kilobytes -> 1024 * kilobytes);
  }

  /** Returns the memory that a program could still get, with what ZFS would give back. */
  long availableBytes() {
    String cache = read("proc/spl/kstat/zfs/arcstats");
    long shrinkable = Math.max(0, zfsFigure(cache, "size") - zfsFigure(cache, "c_min"));
    return memoryBytes("MemAvailable")
        .map(available -> available + shrinkable)
        .orElse(Long.MAX_VALUE);
  }

  private static long zfsFigure(String statistics, String name) {
    Matcher line = Pattern.compile("(?m)^" + name + " +\\d+ +(\\d+)$").matcher(statistics);
    return line.find() ? Long.parseLong(line.group(1)) : 0;
  }

  /** Returns the machine's memory without the huge pages that were set aside. */
  long ordinaryMemoryBytes() {
    return memoryBytes("MemTotal").orElse(0L) - memoryBytes("Hugetlb").orElse(0L);
  }

  static Optional<Long> number(String text) {
    return text.matches("[0-9]{1,18}") ? Optional.of(Long.parseLong(text)) : Optional.empty();
  }
}
