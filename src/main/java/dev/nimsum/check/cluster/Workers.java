package dev.nimsum.check.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.nimsum.base.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A standalone master's workers, from its status page: over RPC, even a dead one looks alive. */
public final class Workers {
  private Workers() {}

  /** A master that is down, on standby or shielded has no answer. */
  public static Optional<List<Worker>> of(String master) {
    return Daemons.askWithin("master-state", Duration.ofSeconds(10), () -> statusOf(master))
        .filter(status -> status.path("status").asText().equals("ALIVE"))
        .map(Workers::listedIn);
  }

  private static List<Worker> listedIn(JsonNode status) {
    List<Worker> workers = new ArrayList<>();
    status.path("workers").forEach(worker -> workers.add(workerOf(worker)));
    return workers;
  }

  private static JsonNode statusOf(String master) throws IOException, URISyntaxException {
    int port = ManagerInternals.webPortOf(master);
    URI page = new URI("http", null, new URI(master).getHost(), port, "/json/", null, null);
    try (InputStream in = page.toURL().openStream()) {
      return new ObjectMapper().readTree(in);
    }
  }

  private static Worker workerOf(JsonNode one) {
    return new Worker(
        one.path("host").asText(),
        one.path("state").asText().equals("ALIVE"),
        one.path("coresfree").asInt(),
        one.path("memoryfree").asInt());
  }
}
