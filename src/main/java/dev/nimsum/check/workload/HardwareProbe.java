package dev.nimsum.check.workload;

import static dev.nimsum.base.Figures.metric;
import static dev.nimsum.check.workload.SystemFiles.field;
import static dev.nimsum.check.workload.SystemFiles.list;
import static dev.nimsum.check.workload.SystemFiles.number;
import static dev.nimsum.check.workload.SystemFiles.read;
import static java.util.stream.Collectors.joining;

import dev.nimsum.check.verdict.Hardware;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Finds out what a host is made of, from what Linux shows to any user. */
record HardwareProbe(SystemFiles files) {
  /** {@code card} is the name of the network interface in use, if there is one. */
  Hardware probe(List<String> directories, String card) {
    String cpu = StringUtils.substringBefore(files.read("proc/cpuinfo"), "\n\n");
    // The first three are x86's, and the others ARM's.
    String id =
        Stream.of("cpu family", "model", "stepping", "CPU part", "CPU variant", "CPU revision")
            .map(key -> field(cpu, key))
            .filter(value -> !value.isEmpty())
            .collect(joining("."));
    String vendor = files.read("sys/class/dmi/id/sys_vendor");
    boolean virtual =
        field(cpu, "flags").contains("hypervisor")
            || vendor.matches("(Amazon|Google|Microsoft|QEMU|Alibaba|OpenStack).*");
    Map<String, List<Integer>> bySocket = new TreeMap<>();
    Set<String> cores = new HashSet<>();
    for (Path processor : list(files.path("sys/devices/system/cpu"), "cpu[0-9]*")) {
      // One that is offline has no topology.
      String socket = read(processor.resolve("topology/physical_package_id"));
      if (!socket.isEmpty()) {
        bySocket
            .computeIfAbsent(socket, unused -> new ArrayList<>())
            .add(Integer.parseInt(nameOf(processor).substring("cpu".length())));
        cores.add(read(processor.resolve("topology/thread_siblings_list")));
      }
    }
    return new Hardware(
        id,
        files.read("sys/class/dmi/id/product_name"),
        virtual,
        bySocket.values().stream().map(all -> all.stream().sorted().toList()).toList(),
        cores.size(),
        directories.stream().map(one -> directory(one, virtual)).toList(),
        card.isEmpty() ? null : card(card));
  }

  private Hardware.Directory directory(String name, boolean virtual) {
    try {
      Path existing =
          Stream.iterate(Path.of(name).toAbsolutePath(), Objects::nonNull, Path::getParent)
              .filter(Files::exists)
              .findFirst()
              .orElseThrow();
      FileStore store = Files.getFileStore(existing);
      long number = (Long) Files.getAttribute(existing, "unix:dev");
      String byNumber =
          ((number >> 8) & 0xFFF) + ":" + ((number & 0xFF) | ((number >> 12) & 0xFFF00));
      // Btrfs and FUSE make their numbers up, and a container may lack the mount's source.
      String bySource = "sys/class/block/" + FilenameUtils.getName(store.name()) + "/.";
      List<Path> disks =
          Stream.of("sys/dev/block/" + byNumber, bySource)
              .map(files::path)
              .filter(one -> Files.exists(one.resolve("size")))
              .limit(1)
              .flatMap(HardwareProbe::disksUnder)
              .distinct()
              .toList();
      String device = disks.stream().map(HardwareProbe::nameOf).collect(joining("+"));
      String model = disks.stream().map(disk -> modelOf(disk, virtual)).collect(joining("+"));
      return new Hardware.Directory(name, disks.isEmpty() ? byNumber : device, model, store.type());
    } catch (IOException | UncheckedIOException | UnsupportedOperationException unknown) {
      // The disk test will say what is wrong with it.
      return new Hardware.Directory(name, name, "", "");
    }
  }

  /** Goes from a partition to its disk, and from a RAID or a logical volume to its members. */
  private static Stream<Path> disksUnder(Path link) {
    Path device = real(link);
    List<Path> members = list(device.resolve("slaves"), "*");
    if (!members.isEmpty()) {
      return members.stream().flatMap(HardwareProbe::disksUnder);
    }
    return Stream.of(Files.exists(device.resolve("partition")) ? device.getParent() : device);
  }

  /** A cloud's volume is the faster the larger it is. */
  private static String modelOf(Path disk, boolean virtual) {
    Optional<Long> sectors = virtual ? number(read(disk.resolve("size"))) : Optional.empty();
    String size = sectors.map(count -> metric(512.0 * count, "B")).orElse("");
    return (read(disk.resolve("device/model")) + " " + size).strip();
  }

  private Hardware.Card card(String name) {
    Path link = files.path("sys/class/net/" + name);
    StringJoiner model = new StringJoiner("+");
    for (Path device : cardsUnder(link).map(one -> one.resolve("device")).toList()) {
      if (Files.exists(device.resolve("driver"))) {
        String id = read(device.resolve("vendor")) + ":" + read(device.resolve("device"));
        model.add(nameOf(real(device.resolve("driver"))) + " " + id);
      }
    }
    return new Hardware.Card(
        name, model.toString(), number(read(link.resolve("speed"))).orElse(0L));
  }

  /** Goes from a bond, a bridge or a VLAN to its cards. */
  static Stream<Path> cardsUnder(Path link) {
    List<Path> lower = list(link, "lower_*");
    return lower.isEmpty() ? Stream.of(link) : lower.stream().flatMap(HardwareProbe::cardsUnder);
  }

  private static Path real(Path link) {
    try {
      return link.toRealPath();
    } catch (IOException gone) {
      return link;
    }
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }
}
