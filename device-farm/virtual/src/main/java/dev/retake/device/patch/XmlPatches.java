package dev.retake.device.patch;

import dev.retake.device.reflect.Replaces;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;
import org.xml.sax.helpers.XMLFilterImpl;

/**
 * Gives apps Android's own XML parsers. The SAX one is native, so the JDK's does its reading.
 *
 * <p>Android: {@code ExpatReader#parse} in
 * libcore/luni/src/main/java/org/apache/harmony/xml/ExpatReader.java.
 */
public final class XmlPatches {
  private static final String PARSE = "org.apache.harmony.xml.ExpatReader#parse";
  private static final String NAMESPACES = "http://xml.org/sax/features/namespaces";
  private static final String LEXICAL = "http://xml.org/sax/properties/lexical-handler";

  private XmlPatches() {}

  public static void install() {
    for (String factory : List.of("SAXParserFactory", "DocumentBuilderFactory")) {
      System.setProperty(
          "javax.xml.parsers." + factory, "org.apache.harmony.xml.parsers." + factory + "Impl");
    }
  }

  @Replaces(PARSE)
  static void parse(XMLReader expat, InputSource input)
      throws IOException, ParserConfigurationException, SAXException {
    SAXParserFactory jdk = SAXParserFactory.newDefaultInstance();
    jdk.setNamespaceAware(expat.getFeature(NAMESPACES));
    XMLFilterImpl reader =
        new XMLFilterImpl(jdk.newSAXParser().getXMLReader()) {
          /**
           * Passes on text that starts at index 0, as Android's always does. Apps have come to rely
           * on that.
           */
          @Override
          public void characters(char[] text, int start, int length) throws SAXException {
            super.characters(Arrays.copyOfRange(text, start, start + length), 0, length);
          }

          @Override
          public InputSource resolveEntity(String publicId, String systemId)
              throws IOException, SAXException {
            InputSource found = super.resolveEntity(publicId, systemId);
            return found == null ? new InputSource(Reader.nullReader()) : found;
          }
        };
    reader.setContentHandler(expat.getContentHandler());
    reader.setDTDHandler(expat.getDTDHandler());
    reader.setEntityResolver(expat.getEntityResolver());
    reader.setErrorHandler(expat.getErrorHandler());
    reader.setProperty(LEXICAL, expat.getProperty(LEXICAL));
    reader.parse(input);
  }
}
