"""Mail, as one message (.eml) or many (mbox)."""
