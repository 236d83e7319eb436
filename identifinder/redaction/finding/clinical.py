"""Words of clinical notes that look like names and are none."""

# They count only in capitals or a mixed case such as "eGFR", since Ada, Ed and Sue are people.
ABBREVIATIONS = """
    aaa abg ace acl acs ada adhd adl adls aids afib aki als alt aml ana arb ards asa ast bid bipap
    bmi bmp bnp bp bph brca bso bun cabg cad cbc ccu chf ckd cll cml cmp cmv cns copd covid cpap cpk
    cpr cpt crp csf ct cta cv cva cvs cxr dka djd dm dmard dnr doac dvt dx ebv ecg ed eeg ef egd
    egfr ehr ekg emg emr ems ent er ercp esr esrd etoh fhx gbs gcs gerd gfr gi glp gu gvhd gyn hba
    hbv hct hcv hdl heent hfpef hfref hgb hipaa hiv hpi hpv hr hsv htn hx ibd ibs icd icu iga igg
    igm im inr itp iud iv ivc ivf jvd lad lbp ldl lft lfts lle llq lmp loc lue luq lvef mcv md mi
    mra mri mrsa msk mva nicu nihss nkda np npo nsaid nsaids nsclc nstemi nyha oa ob obgyn ocd osa
    pacu pci pcn pcos pcp pcr pe perrla pet phi phq picc picu pmh pnd po ppd ppi prn psa psh pt ptsd
    ptt pud qd qhs qid ra rbc rle rlq rn rom ros rr rsv rue ruq rx sars sglt sicu sle snri sob spo
    ssri ssris std stemi svt sx tah tavr tb tbi tia tid tnf tsh tte tx uri uti vasc vte wbc epoc ggt
    got gpt hb hta imc lcr ldh paaf rm rmn rnm tac tc uci vhb vhc vih vsg
"""
# These eponyms are understood with no "disease" or "test" after them.
TERMS = """
    alzheimer alzheimers apgar asperger crohn crohns doppler gram hodgkin holter lyme pap
    parkinsons tourette valsalva afebrile noncontributory nontender melena
"""
DRUGS = """
    abilify accutane adderall advair advil albuterol aleve ambien amoxil aricept aspirin ativan
    augmentin avastin bactrim benadryl biktarvy botox brilinta buspar cardizem celebrex celexa
    chantix cialis cipro claritin concerta coreg cosentyx coumadin cozaar crestor cymbalta
    darvocet depakote diflucan dilantin dilaudid diovan dupixent effexor elavil eliquis enbrel
    entresto epipen farxiga flagyl flexeril flomax flonase flovent fosamax glucophage haldol
    heparin herceptin humalog humira ibuprofen imitrex insulin januvia jardiance keflex keppra
    keytruda klonopin lamictal lanoxin lantus lasix levaquin lexapro lipitor lopressor lortab
    lovenox lyrica macrobid medrol metformin miralax mobic motrin mounjaro mucinex naprosyn narcan
    neurontin nexium norco norvasc novolog opdivo oxycontin ozempic paxil paxlovid pepcid percocet
    plaquenil plavix pradaxa pravachol prednisone prevacid prilosec protonix proventil prozac
    reglan remicade risperdal ritalin rocephin seroquel sinemet singulair spiriva suboxone
    symbicort synthroid tamiflu taxol tegretol topamax toprol toradol trulicity tylenol ultram
    valium valtrex ventolin viagra vicodin victoza vyvanse warfarin wegovy wellbutrin xanax xarelto
    zantac zestril zetia zithromax zocor zofran zoloft zosyn zyprexa zyrtec
"""
ENDINGS = """
    umab imab tinib opril ipril sartan statin olol dipine mycin cillin cycline oxacin azole azepam
    oxetine tidine formin gliptin gliflozin glutide xaban parin thiazide semide codone asone terol
    itis emia ectomy otomy oscopy scopic plasty ology opathy osis iasis ptysis pnea algia uria
    plegia thesia thesias coccus
"""
DRUG_CUES = "taking takes prescribed prescribe discontinue discontinued administered oral topical"

# These are also people's names, and count only beside a head such as "disease".
EPONYMS = """
    achilles addison apley babinski baker barr barré barrett bartholin beck becker behçet bell bence
    bishop bowen braden broca brudzinski brugada buerger burkitt centor charcot chiari child colles
    coombs creutzfeldt cushing danlos down duchenne duke dupuytren ehlers epstein ewing fabry fallot
    foley fowler framingham ganz gaucher gehrig gilbert glasgow gleason graves guillain hamilton
    hashimoto hickman hippel hirschsprung homan homans horner huntington jakob johnson jones kaposi
    kawasaki kegel kernig klinefelter korsakoff lachman lewy lhermitte lindau lou lynch mallory
    marfan marie mayo mcburney mcmurray ménière mohs montreal morton murphy nile nissen osgood
    ottawa paget parkinson phalen pugh ranson raynaud reiter reye romberg roux schlatter sjögren
    snellen stevens swan tanner tinel tooth trendelenburg turner von wegener weiss wells wernicke
    west whipple white willebrand wilms wilson wolff zenker
"""
HEADS = """
    sign signs test score class stage grade index risk rule rules
    procedure operation surgery repair position catheter tube line
    fracture cyst tendon area body bodies esophagus oesophagus ulcer tear tumor tumour virus
    contracture malformation dementia exercises diverticulum fundoplication coma
    signo escala prueba maniobra sonda técnica índice clasificación tinción signe zeichen sinal
"""
# Beside one of these, any name of one word is an eponym.
SURE_HEADS = """
    disease syndrome palsy lymphoma sarcoma thyroiditis neuroma dystrophy encephalopathy aphasia
    disorder scale criteria classification maneuver manoeuvre reflex phenomenon
    enfermedad síndrome linfoma syndrom krankheit maladie doença
"""
