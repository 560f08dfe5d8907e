{{ include "keelson.hook" (list . "pre-delete" (prepend (include "keelson.operators" . | fromJsonArray) "uninstall")) }}
