<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:shop="http://base.google.com/ns/1.0">
  <channel>
    <title>Corner Shop Coffee Feed</title>
    <!-- made nightly -->
    <item>
      <shop:id>01</shop:id>
      <title><![CDATA[Ben & Jerry's Vanilla Ice Cream, 16 oz]]></title>
      <shop:shipping><shop:price>1.50 USD</shop:price></shop:shipping>
    </item>
    <item>
      <shop:title>Vanilla Almond Milk</shop:title>
      <shop:short_title/>
      <shop:brand>Northway</shop:brand>
    </item>
    <item><title>Dove Shampoo</title><shop:short_title>mine</shop:short_title></item>
    <item/>
  </channel>
</rss>
