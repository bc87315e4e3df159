package dev.nimsum.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.collections4.SetValuedMap;
import org.apache.commons.collections4.multimap.HashSetValuedHashMap;
import org.apache.commons.lang3.StringUtils;

/** The hosts that an operator expects, and which machine each of those names means. */
final class HostList {
  private static final Pattern ADDRESS = Pattern.compile("[0-9.]+|.*:.*");

  private final List<String> names;
  private final Function<String, Set<String>> addressesOf;

  /** {@code addressesOf} gives no address for a name that it cannot resolve, or not yet. */
  HostList(List<String> listed, Function<String, Set<String>> addressesOf) {
    Map<String, String> distinct = new LinkedHashMap<>();
    listed.forEach(name -> distinct.putIfAbsent(plain(name), name));
    names = List.copyOf(distinct.values());
    this.addressesOf = addressesOf;
  }

  List<String> names() {
    return names;
  }

  /**
   * Returns the host that each listed name means, the surest matches first.
   *
   * @param aliases for each host as Spark names it, its other names and addresses
   */
  Map<String, String> match(Map<String, Set<String>> aliases) {
    Function<String, Stream<String>> plain = name -> Stream.of(plain(name));
    Function<String, Stream<String>> addresses = name -> addressesOf.apply(name).stream();
    Function<String, Stream<String>> others = host -> requireNonNull(aliases.get(host)).stream();
    Set<String> hosts = aliases.keySet();
    Map<String, String> matched = new LinkedHashMap<>();
    matchBy(matched, hosts, plain, plain);
    matchBy(matched, hosts, host -> others.apply(host).map(HostList::plain), plain);
    // A short name matches a qualified one, but two qualified ones must be the same.
    matchBy(
        matched,
        hosts,
        host -> Stream.concat(Stream.of(host), others.apply(host)).map(HostList::shortOf),
        plain);
    matchBy(
        matched,
        hosts,
        host -> Stream.concat(addresses.apply(host), others.apply(host)),
        addresses);
    matchBy(matched, hosts, plain, name -> Stream.of(shortOf(name)));
    return matched;
  }

  /** The same for hosts of which only one name is known. */
  Map<String, String> match(Set<String> hosts) {
    return match(hosts.stream().collect(toMap(host -> host, host -> Set.of())));
  }

  /** A key that two machines share, such as a container bridge's address, matches neither. */
  private void matchBy(
      Map<String, String> matched,
      Set<String> hosts,
      Function<String, Stream<String>> keysOfHost,
      Function<String, Stream<String>> keysOfName) {
    if (matched.size() == names.size() || hosts.isEmpty()) {
      return;
    }
    SetValuedMap<String, String> hostsByKey = new HashSetValuedHashMap<>();
    hosts.forEach(host -> keysOfHost.apply(host).forEach(key -> hostsByKey.put(key, host)));
    for (String name : ListUtils.removeAll(names, matched.keySet())) {
      keysOfName
          .apply(name)
          .map(hostsByKey::get)
          .filter(sharing -> sharing.size() == 1)
          .findFirst()
          .ifPresent(only -> matched.put(name, only.iterator().next()));
    }
  }

  private static String plain(String name) {
    return StringUtils.stripEnd(name.toLowerCase(Locale.ROOT), ".");
  }

  private static String shortOf(String name) {
    return ADDRESS.matcher(name).matches()
        ? plain(name)
        : StringUtils.substringBefore(plain(name), ".");
  }
}
