package dev.nimsum.store;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.NameTransformer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON as nimsum writes it: ASCII only, big integers as decimal strings, enums in lower case. */
public final class Json {
  /**
   * The format's number, which every printed or stored object carries as {@code schema}. It rises
   * when a field goes or changes its meaning, since an earlier release would then misread the file.
   */
  public static final int SCHEMA = 1;

  private static final ObjectMapper WRITER =
      JsonMapper.builder()
          .addModule(
              new SimpleModule().addSerializer(BigInteger.class, ToStringSerializer.instance))
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
          .build();

  private static final ObjectMapper READER =
      JsonMapper.builder()
          .addModule(new SimpleModule().addDeserializer(BigInteger.class, new DecimalString()))
          .annotationIntrospector(new WithoutUnwrapping())
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  /** Turns a stored object into a result, and refuses one that is damaged. */
  public interface Binder<T> {
    T bind(JsonNode stored) throws IOException;
  }

  private Json() {}

  public static String write(Object value) {
    try {
      return WRITER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ObjectNode treeOf(Object value) {
    return WRITER.valueToTree(value);
  }

  /** Writes a value as one line, without its end. */
  public static String line(Object value) {
    return WRITER.valueToTree(value).toString();
  }

  /** Writes without holding the text in memory, and leaves {@code out} open. */
  public static void print(Object value, PrintWriter out) {
    try {
      WRITER.writerWithDefaultPrettyPrinter().writeValue(out, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.write('\n');
  }

  public static JsonNode parseAny(String text) throws IOException {
    try {
      return READER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IOException("it is torn or not JSON", e);
    }
  }

  /** Parses the value that starts at some place in a text, whatever follows it. */
  public static Optional<JsonNode> parseFirst(char[] text, int start) {
    try (JsonParser parser = READER.createParser(text, start, text.length - start)) {
      return Optional.ofNullable(
          READER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(parser));
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }

  /** Parses a stored object and checks its schema. */
  public static JsonNode parse(String text) throws IOException {
    return parse(text, SCHEMA);
  }

  /** A release reads every schema up to its own. */
  static JsonNode parse(String text, int newest) throws IOException {
    JsonNode tree = parseAny(text);
    int schema = tree.path("schema").asInt();
    if (schema > newest) {
      throw new ForeignResultException("it has schema " + schema + ", which needs a newer nimsum");
    }
    if (schema < 1) {
      throw new IOException("it was not written by nimsum");
    }
    return tree;
  }

  public static <T> T bind(JsonNode tree, Class<T> type) throws IOException {
    try {
      return READER.treeToValue(withPartsNested(tree, type), type);
    } catch (JsonProcessingException e) {
      throw new IOException("a field is missing or damaged: " + e.getOriginalMessage(), e);
    }
  }

  /**
   * A result is stored flat, with its {@link JsonUnwrapped} parts side by side. Jackson 2.15 cannot
   * read such a record, so each part is given the whole object to take its fields from.
   */
  private static JsonNode withPartsNested(JsonNode flat, Class<?> type) {
    if (!type.isRecord() || !(flat instanceof ObjectNode fields)) {
      return flat;
    }
    ObjectNode nested = fields.objectNode().setAll(fields);
    for (RecordComponent part : type.getRecordComponents()) {
      if (part.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
        nested.set(part.getName(), flat);
      }
    }
    return nested;
  }

  private static final class WithoutUnwrapping extends JacksonAnnotationIntrospector {
    @Override
    public @Nullable NameTransformer findUnwrappingNameTransformer(AnnotatedMember member) {
      return null;
    }
  }

  /** Jackson's own reader stops at 1,000 digits; 2^100000 has 30,103. */
  private static final class DecimalString extends JsonDeserializer<BigInteger> {
    private static final Pattern DIGITS = Pattern.compile("-?[0-9]{1,30200}");

    @Override
    public BigInteger deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return DIGITS.matcher(parser.getText()).matches()
          ? new BigInteger(parser.getText())
          : context.reportInputMismatch(this, "not a whole number");
    }
  }
}
