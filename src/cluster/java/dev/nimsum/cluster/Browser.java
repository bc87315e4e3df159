package dev.nimsum.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Headless Chromium, driven over its DevTools protocol on loopback. */
final class Browser implements WebSocket.Listener {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();
  private final Path folder;
  private Running process;
  private WebSocket socket;
  private int calls;

  private Browser(Path folder) {
    this.folder = folder;
  }

  static Browser start(Path folder) throws Exception {
    Browser browser = new Browser(folder);
    String flags =
        "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync --disable-background-networking"
            + " --disable-component-update --user-data-dir=profile --remote-debugging-port=0"
            + (System.getProperty("user.name").equals("root") ? " --no-sandbox" : "");
    Path port = folder.resolve("profile/DevToolsActivePort");
    browser.process =
        new Shell(folder)
            .start((Object[]) flags.split(" "))
            .until(() -> Files.exists(port) && Files.readAllLines(port).size() == 2);
    List<String> address = Files.readAllLines(port);
    browser.connect(address.get(0), address.get(1));
    browser.connect(
        address.get(0),
        "/devtools/page/"
            + browser
                .call("Target.createTarget", Map.of("url", "about:blank"))
                .get("targetId")
                .asText());
    browser.call("Runtime.enable", Map.of());
    return browser;
  }

  private void connect(String port, String path) {
    socket =
        HttpClient.newHttpClient()
            .newWebSocketBuilder()
            .buildAsync(URI.create("ws://127.0.0.1:" + port + path), this)
            .join();
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      messages.add(partial.toString());
      partial.setLength(0);
    }
    from.request(1);
    return null;
  }

  private JsonNode call(String method, Map<String, ?> parameters) throws Exception {
    JsonNode reply = exchange(method, parameters);
    assertThat(reply.has("result")).as("%s", reply).isTrue();
    return reply.get("result");
  }

  /** Between two pages Chromium answers with an error, which only means "not yet". */
  private void awaitPage(String script, String value) throws Exception {
    Map<String, String> question = Map.of("expression", script);
    process.until(
        () ->
            exchange("Runtime.evaluate", question)
                .at("/result/result/value")
                .asText()
                .equals(value));
  }

  /** Fails if the page has thrown or logged anything meanwhile. */
  private JsonNode exchange(String method, Map<String, ?> parameters) throws Exception {
    socket
        .sendText(
            JSON.writeValueAsString(Map.of("id", ++calls, "method", method, "params", parameters)),
            true)
        .join();
    while (true) {
      JsonNode message = JSON.readTree(requireNonNull(messages.poll(1, TimeUnit.MINUTES), method));
      assertThat(message.path("method").asText())
          .as("%s", message)
          .isNotIn("Runtime.exceptionThrown", "Runtime.consoleAPICalled");
      if (message.path("id").asInt() == calls) {
        return message;
      }
    }
  }

  void open(String html, int width, boolean dark) throws Exception {
    Path page = Files.write(Files.createTempFile(folder, "page", ".html"), html.getBytes(UTF_8));
    call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    switchTheme(dark);
    call("Page.navigate", Map.of("url", page.toUri().toString()));
    awaitPage("document.readyState + location.pathname", "complete" + page);
  }

  void goBack() throws Exception {
    awaitPage("location.href", "about:blank");
    run("history.back()");
    awaitPage("document.readyState + location.protocol", "completefile:");
    run("new Promise((done) => setTimeout(done, 200))");
  }

  /** Changes the window's width, and lets the page follow. */
  void resize(int width) throws Exception {
    call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    run("new Promise((done) => setTimeout(done, 500))");
  }

  void switchTheme(boolean dark) throws Exception {
    emulate("screen", dark);
  }

  private void emulate(String media, boolean dark) throws Exception {
    call(
        "Emulation.setEmulatedMedia",
        Map.of(
            "media",
            media,
            "features",
            List.of(Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light"))));
  }

  /**
   * Leaves the page as a PDF in target/pages, and then lays it out as on that paper, for a user of
   * the dark theme.
   */
  void print(String name) throws Exception {
    Files.write(
        Files.createDirectories(Path.of("target/pages")).resolve(name + ".pdf"),
        call("Page.printToPDF", Map.of()).get("data").binaryValue());
    emulate("print", true);
    call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 720, "height", 800, "deviceScaleFactor", 1, "mobile", false));
  }

  /** Returns the value of some JavaScript, as text. */
  String run(String script) throws Exception {
    JsonNode answer = call("Runtime.evaluate", Map.of("expression", script, "awaitPromise", true));
    assertThat(answer.has("exceptionDetails")).as("%s", answer).isFalse();
    return answer.at("/result/value").asText();
  }

  void press(String key, int code) throws Exception {
    for (String type : List.of("keyDown", "keyUp")) {
      call(
          "Input.dispatchKeyEvent",
          Map.of("type", type, "key", key, "windowsVirtualKeyCode", code));
    }
  }

  void click(String element) throws Exception {
    JsonNode box =
        JSON.readTree(
            run(
                "%s.scrollIntoView({block: 'center'}); JSON.stringify(%<s.getBoundingClientRect())"
                    .formatted(element)));
    for (String type : List.of("mousePressed", "mouseReleased")) {
      call(
          "Input.dispatchMouseEvent",
          Map.of(
              "type",
              type,
              "button",
              "left",
              "clickCount",
              1,
              "x",
              box.get("x").asInt() + 9,
              "y",
              box.get("y").asInt() + 9));
    }
  }

  /** Leaves a picture of the whole page in target/pages, for people to look at. */
  void photograph(String name) throws Exception {
    Map<String, Integer> all =
        Map.of(
            "x",
            0,
            "y",
            0,
            "scale",
            1,
            "width",
            Integer.parseInt(run("innerWidth")),
            "height",
            Integer.parseInt(run("document.documentElement.scrollHeight")));
    Files.write(
        Files.createDirectories(Path.of("target/pages")).resolve(name + ".png"),
        call("Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", all))
            .get("data")
            .binaryValue());
  }

  void stop() throws InterruptedException {
    process.kill();
  }
}
