package dev.nimsum.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
    Map<String, String> matched = new LinkedHashMap<>();
    matchBy(
        matched, aliases, (host, others) -> Stream.of(plain(host)), name -> Stream.of(plain(name)));
    matchBy(
        matched,
        aliases,
        (host, others) -> others.stream().map(HostList::plain),
        name -> Stream.of(plain(name)));
    // A short name matches a qualified one, but two qualified ones must be the same.
    matchBy(
        matched,
        aliases,
        (host, others) -> Stream.concat(Stream.of(host), others.stream()).map(HostList::shortOf),
        name -> Stream.of(plain(name)));
    matchBy(
        matched,
        aliases,
        (host, others) -> Stream.concat(addressesOf.apply(host).stream(), others.stream()),
        name -> addressesOf.apply(name).stream());
    matchBy(
        matched,
        aliases,
        (host, others) -> Stream.of(plain(host)),
        name -> Stream.of(shortOf(name)));
    return matched;
  }

  /** A key that two machines share, such as a container bridge's address, matches neither. */
  private void matchBy(
      Map<String, String> matched,
      Map<String, Set<String>> aliases,
      BiFunction<String, Set<String>, Stream<String>> keysOfHost,
      Function<String, Stream<String>> keysOfName) {
    if (matched.size() == names.size() || aliases.isEmpty()) {
      return;
    }
    Map<String, Set<String>> hostsByKey = new HashMap<>();
    aliases.forEach(
        (host, others) ->
            keysOfHost
                .apply(host, others)
                .forEach(
                    key -> hostsByKey.computeIfAbsent(key, unused -> new HashSet<>()).add(host)));
    for (String name : names) {
      matched.computeIfAbsent(
          name,
          unused ->
              keysOfName
                  .apply(name)
                  .map(key -> hostsByKey.getOrDefault(key, Set.of()))
                  .filter(hosts -> hosts.size() == 1)
                  .flatMap(Set::stream)
                  .findFirst()
                  .orElse(null));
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
