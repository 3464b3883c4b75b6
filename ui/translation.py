"""The interface's language. Each subpackage has a `resources/translations/<subpackage>_zh.qm`."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from travel_agent.common.bundle import resource_path
from travel_agent.common.texts import Lang


def install_translators(app: QCoreApplication, lang: Lang) -> None:
    """Replaces those installed before. Widgets that exist keep their wording."""
    for old in app.findChildren(QTranslator):
        app.removeTranslator(old)
        old.setParent(None)
    system = QLocale.system()
    english = system if system.language() == QLocale.Language.English else QLocale("en_US")
    QLocale.setDefault(QLocale("zh_CN") if lang == "zh" else english)
    if lang == "zh":
        qt_own = f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)}/qtbase_zh_CN.qm"
        for path in (qt_own, *sorted(resource_path("translations").glob("*_zh.qm"))):
            translator = QTranslator(app)
            if translator.load(str(path)):
                app.installTranslator(translator)
