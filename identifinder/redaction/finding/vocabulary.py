"""The words that the rules react to, in English, Spanish, German, French and Portuguese.

They match whatever their case and accents. Each role is a bit, and a word can have several.
"""

from identifinder.redaction.finding import clinical

(
    # From a word's own characters.
    DIGITS,
    CAPITAL,
    ALL_CAPITALS,
    # From the model's lexicon: seldom written with a capital, nearly always, or not in it at all.
    COMMON,
    PROPER,
    STRANGE,
    PERSONAL,  # PROPER, and nearly always a person's name
    # From the lists below.
    FUNCTION,
    PARTICLE,
    TITLE,
    GREETING,
    NAME_CUE,
    PERSON_CUE,
    COPULA,
    INTRODUCER,
    INTRODUCING,
    INSTITUTION,
    VAGUE_INSTITUTION,
    INSTITUTION_CUE,
    AT_WORD,
    ARTICLE,
    SAINT,
    SPELLED_NUMBER,
    BEFORE_MONTH,
    DATE_CUE,
    SPELLED_MARK,
    NO_NAME,
    ABBREVIATION,
    DRUG_CUE,
    EPONYM,
    EPONYM_HEAD,
    SURE_HEAD,
    MONTH,
    VAGUE_MONTH,
    WEEKDAY,
    DURATION,
    ORDINAL,
    UNIT,
    STREET,
    VAGUE_STREET,
    STREET_FIRST,
    VAGUE_STREET_FIRST,
    STREET_ENDING,
    DWELLING,
    VAGUE_DWELLING,
    ADDRESS_FILLER,
    ADDRESS_CUE,
    PLACE_CUE,
    CROSSING,
    FORCES_POST,
    AND,
    ID_CUE,
    PHONE_CUE,
    POSTCODE_CUE,
    SECRET_CUE,
    OLD_AGE,
    WEB,
    DOMAIN,
) = (1 << bit for bit in range(58))

# In order, and the full names first: stand-ins for dates are made from these.
MONTHS = (
    "january february march april may june july august september october november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "jan feb mar apr may jun jul aug sep oct nov dec",
)
WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "lunes martes miércoles jueves viernes sábado domingo",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
)
UNITS = """
    mg mcg µg ug ng pg g gm gr kg lb lbs oz ml dl cl l cc µl fl mmol umol µmol nmol pmol mol meq
    iu ui mu miu unit units unidades mm cm km ft inch inches mmhg kpa bpm lpm rpm kcal cal calories
    gy cgy msv mbq hz khz mhz ghz kb mb gb tb kbps mbps kw kwh mw mph px dpi ms sec min mins hr hrs
    tablet tablets tab tabs capsules puffs drops doses cells copies leucocitos plaquetas
    percent dollars euros pounds usd eur gbp miles meters metres feet acres tons tonnes steps times
"""

WORDS = {
    FUNCTION: """
        a an the and or but nor if so as at by for from in into of off on onto out over to up with
        about after before between during since until near per than then there here this that these
        those i me my we us our you your he him his she her it its they them their who whom whose
        what which when where why how is am are was were be been has have had does did not no yes
        can could would should shall must all any some each every both also just please again very
        el la los las un una y o en con sin por para que se su sus es al del de lo como
        der die das den dem des ein eine und oder mit von zu im am ist bei auf für nach
        le les une et ou du au aux dans avec sur pour est il elle je nous vous os um uma com em na
    """,
    PARTICLE: """
        de del dei della delle degli di d da do dos das du des la le los las van von der den ter bin
        ibn al el
    """,
    TITLE: """
        mr mrs ms miss mx dr drs doctor prof professor rev nurse sra srta señor señora doña dña dra
        doctora herr herrn frau monsieur madame mme mlle docteur senhor senhora doutor doutora sr
    """,
    GREETING: """
        hi hello hey hiya dear thanks thx regards cheers sincerely bye congrats welcome sorry
        hola estimado estimada querido querida gracias saludos hallo liebe lieber danke grüße gruß
        bonjour salut cher chère merci cordialement olá oi prezado prezada obrigado obrigada
    """,
    NAME_CUE: """
        name names surname firstname lastname nickname nombre apellido apellidos vorname nachname
        nom prénom nome sobrenome attn
    """,
    PERSON_CUE: """
        patient pt client customer caller named called signed dictated attending physician provider
        surgeon contact cc son daughter wife husband mother father mom mum dad brother sister aunt
        uncle cousin niece nephew grandson granddaughter grandma grandpa partner spouse friend
        boyfriend girlfriend colleague neighbor neighbour paciente médico llamo hijo hija esposa
        patientin heiße appelle chamo
    """,
    COPULA: "is was s es ist est é",
    # One of each, as in "I am", "it's" and "call me".
    INTRODUCER: "i it this call ich je eu",
    INTRODUCING: "m am s is me bin suis sou",
    INSTITUTION: """
        hospital clinic infirmary hospice center centre healthcare memorial university college
        school academy institute pharmacy inc llc ltd llp plc corp corporation gmbh associates
        klinik klinikum krankenhaus
    """,
    VAGUE_INSTITUTION: "general medical health regional presbyterian methodist baptist rehab",
    INSTITUTION_CUE: """
        work works worked working employed admitted transferred discharged referred presented
        attends studies trabaja arbeitet travaille trabalha
    """,
    AT_WORD: "at",
    ARTICLE: "the",
    SPELLED_NUMBER: """
        oh zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
        ninety double triple thousand
    """,
    DATE_CUE: "on since until dated dob born seen due admitted discharged date visit",
    BEFORE_MONTH: "last next early late mid",
    SAINT: "st saint children women",
    SPELLED_MARK: "dot punto",
    # What a model for news takes for a name in notes and messages.
    NO_NAME: f"""
        mrn dob ssn iban zip url nhc ref tel tfno fax email mail apt asap fyi ok pt rx dx hx tx sx
        hb hgb hct afib covid {clinical.TERMS} {clinical.DRUGS}
    """,
    ABBREVIATION: f"""
        id dod bic swift pin ip mac vin npi nass dni nif cpf cp adm atm faq pdf sms otp cvv eta api
        gps hmo ppo {clinical.ABBREVIATIONS}
    """,
    DRUG_CUE: clinical.DRUG_CUES,
    EPONYM: clinical.EPONYMS,
    EPONYM_HEAD: clinical.HEADS,
    SURE_HEAD: clinical.SURE_HEADS,
    MONTH: f"{' '.join(MONTHS)} sept setiembre jänner",
    VAGUE_MONTH: "may march mar mars mai august sept marco julio mayo",
    WEEKDAY: " ".join(WEEKDAYS),
    DURATION: """
        second seconds minute minutes hour hours day days week weeks month months year years yr yrs
        yo old decade decades century centuries horas día días semana semanas mes meses año años
        tage tagen wochen monate monaten jahre jahren jours semaines mois ans anos
    """,
    ORDINAL: "st nd rd th er º ª",
    UNIT: UNITS,
    STREET: """
        street avenue ave road rd boulevard blvd lane ln highway hwy parkway pkwy terrace crescent
        straße strasse str gasse allee utca út útja
    """,
    VAGUE_STREET: """
        st dr drive way place pl court ct circle cir square sq close gardens grove hill hills park
        row walk trail loop alley plaza point ridge heights mews quay wharf crossing pike turnpike
        bypass expressway freeway route view green commons landing run pass path broadway
        weg platz ring damm ufer gate vei vej u tér
    """,
    STREET_FIRST: """
        calle avenida avda paseo carretera ctra carrer rúa travessa praça rodovia estrada rue chemin
        impasse allée viale piazza ul ulica urbanización glorieta
    """,
    VAGUE_STREET_FIRST: """
        c av avd avenue boulevard bd via al plaza pza camino ronda place quai route corso largo
        alameda strada
    """,
    DWELLING: "apt apartment suite ste flat box postbox pobox psc postfach apartado piso apto bldg",
    VAGUE_DWELLING: "box flat",
    ADDRESS_FILLER: """
        unit floor fl building room no nr n nº s e w ne nw se sw po p o km bajo izq izda
        dcha der planta puerta portal esc bis cedex north south east west
    """,
    ADDRESS_CUE: """
        address addresses addr lives live living lived resides residing located deliver delivered
        ship shipped domicilio dirección vive adresse anschrift wohnt wohnhaft habite endereço mora
    """,
    PLACE_CUE: "at on to of in en à",
    CROSSING: "corner intersection junction esquina ecke",
    FORCES_POST: "apo fpo dpo bfpo",
    AND: "and n y und et",
    ID_CUE: """
        id ids identifier identification number no num nr nº mrn mr ssn sin nino nhs npi dea ein tin
        record chart account acct acc case ticket order invoice ref reference claim policy plan
        member membership subscriber group insurance medicare medicaid badge employee student
        customer patient passport license licence dl plate vin serial sn imei device tracking
        booking confirmation reservation transaction code pin otp cvv cvc card ending routing sort
        accession specimen encounter visit incident certificate registration permit docket
        digits reg rma inv tkt exp participant lat latitude lon lng longitude
        nhc nass dni nie nif cipa cip curp col ncol nºcol número expediente episodio historia
        pasaporte matrícula cuenta tarjeta pedido nummer kundennummer aktenzeichen konto
        kundennr rechnungsnr auftragsnr bestellnr kennzeichen
        numéro dossier compte commande siret nir cpf cnpj rg conta processo protocolo
    """,
    PHONE_CUE: """
        phone ph tel telephone mobile cell fax pager beeper ext extension call text whatsapp
        teléfono tfno tlf telf móvil telefon handy téléphone tél portable
        telefone celular
    """,
    POSTCODE_CUE: "zip zipcode postcode postal cp plz postleitzahl cep",
    SECRET_CUE: """
        password passcode passphrase pwd username user userid login handle token contraseña usuario
        passwort benutzername senha bic swift home users
    """,
    OLD_AGE: "ninety nineties hundred noventa",
    WEB: "http https ftp sftp www",
    DOMAIN: """
        com org net edu gov mil int info biz io co ai app dev me tv us uk ca au nz ie de at ch fr be
        nl es pt br mx ar cl it se dk fi pl cz hu ru cn jp eu xyz online health example local
    """,
}

# Roles by the last three to eight letters of a longer word that is not a common one.
ENDINGS = {
    STREET_ENDING: """
        straße strasse str gasse weg platz allee damm straat laan plein gracht gata gatan vägen
        vegen veien vej gade katu tie kuja stræti braut vegur
    """,
    ID_CUE: "nummer",
    NO_NAME: clinical.ENDINGS,
}
